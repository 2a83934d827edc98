"""English stems."""

from functools import lru_cache


@lru_cache(maxsize=1 << 16)
def stem_of(word: str) -> str:
    import snowballstemmer

    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word.lower().replace("-", "")))
