"""The exact top k of a score over an array of vectors."""
