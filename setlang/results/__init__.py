"""What queries give back, and how it is written for terminals, notebooks and other programs."""
