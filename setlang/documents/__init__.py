"""Encoders, and stores of the texts that they embed."""
