"""Auditing a store for associations, and comparing two stores."""
