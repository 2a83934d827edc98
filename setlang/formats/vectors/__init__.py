"""Files of vectors. `detect` is the way in."""
