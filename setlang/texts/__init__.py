"""From running text to words, and from those to a store's rows."""
