"""What a word's spelling tells of its form."""

import re
from functools import lru_cache

from setlang.texts.stems import stem_of

_ENDING = re.compile(r"(?<=...)(?:ing|ed|ly|(?<![sui])s)$")
# In most languages, an inflection adds about this many letters.
_LONGEST_INFLECTION = 2


@lru_cache(maxsize=1 << 16)
def form_of(word: str) -> str:
    """A label that words share if they have the same English ending and letter case, or are not just letters."""
    if not word.isalpha():
        return "mixed"
    ending = _ENDING.search(word)
    return ("Capital" if word[0].isupper() else "") + (ending[0] if ending else "")


def are_forms_of_one_word(first: str, second: str) -> bool:
    """A guess from spelling, for words that are known to be close in meaning."""
    shorter, longer = sorted((first.lower(), second.lower()), key=len)
    # Stemming is slow, and words with one stem share at least the first half of the shorter.
    start = shorter[: max(2, len(shorter) // 2)]
    if not longer.startswith(start):
        return False
    is_extended = longer.startswith(shorter) and len(longer) - len(shorter) <= _LONGEST_INFLECTION < len(shorter)
    return is_extended or stem_of(shorter) == stem_of(longer)
