"""Users' files: one reader of tables, and a module for each other format. It knows nothing of stores."""
