"""The one reader of tables, whether they hold words, texts or vectors. `reading` is the way in."""
