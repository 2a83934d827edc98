"""Lazy plans for sets, and their execution over a store."""
