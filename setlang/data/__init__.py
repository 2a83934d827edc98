"""Data that ships with setlang. NOTICE gives the sources and licences."""

from pathlib import Path

STARTER = Path(__file__).with_name("starter.npz")
STOP_WORDS = Path(__file__).with_name("stop-words.txt")
