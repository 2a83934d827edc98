"""Lazy set expressions: as they were written, as text, and in the normal form that gives them their meaning."""
