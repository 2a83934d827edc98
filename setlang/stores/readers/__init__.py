"""Readers of other programs' vector files. Each one turns a file into batches of rows."""
