"""Data that ships with setlang. The project's NOTICE gives the sources and licences."""

from functools import cache
from pathlib import Path

STARTER = Path(__file__).with_name("starter.npz")
_STOP_WORDS = Path(__file__).with_name("stop-words.txt")


@cache
def stop_words() -> frozenset[str]:
    return frozenset(_STOP_WORDS.read_text(encoding="utf-8").split())
