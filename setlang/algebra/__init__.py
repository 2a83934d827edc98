"""Subspaces and their operations, on bare arrays: no words and no stores."""
