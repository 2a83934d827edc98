"""Names, values, operators and builtins: what a syntax tree means."""
