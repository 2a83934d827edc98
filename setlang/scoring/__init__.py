"""Measuring texts: against the categories of a dictionary, and on scales."""
