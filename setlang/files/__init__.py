"""Paths, and writing that loses nothing."""
