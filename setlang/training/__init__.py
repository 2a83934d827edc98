"""Word vectors from a corpus: new ones, or those that a store lacks."""
