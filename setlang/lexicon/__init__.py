"""Lexicons: growing and reviewing them, scoring texts with them, and association tests."""
