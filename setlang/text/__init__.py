"""Texts as sets of tokens: splitting, encoders and sentence similarity."""
