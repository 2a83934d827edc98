"""Tells the texts that English vectors cannot read. A large English table has rows for foreign words too."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Rows
from setlang.data import stop_words
from setlang.stores.frequency import english
from setlang.stores.starter import frequent_words
from setlang.texts.splitting import Split

# Each language's commonest words, without those that English has too.
_BY_LANGUAGE = {
    "German": "der das und ist nicht ich ein eine zu mit sich auf für auch dem sie wir aber habe wie noch mir sehr",
    "French": "le les et est pas je une des du que qui il elle nous vous dans avec ce très mais sur suis",
    "Spanish": "el los las es una por para muy pero estoy está como más del lo mi se",
    "Portuguese": "não um uma os com muito mas estou você eu isso é",
    "Italian": "di che è sono molto gli della questo anche io perché",
    "Dutch": "het een niet ik en zijn maar ook voor dat",
}
_FOREIGN = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split()) | {"de", "la", "un", "y"}
_ENGLISH_ACRONYMS = frozenset(["MIT", "EU", "UN", "LA", "EST", "ET", "OS"])
# One listed word may be part of a name or a borrowed phrase, and two rare words may be jargon.
_LISTED_WEIGHT, _LEAST_FOREIGN = 1.5, 3
_EVERYDAY_WORDS = 10_000
# Stores open with their own frequent words, so jargon that comes before this row is at home in them.
_RARE_ROW = 100_000


@cache
def _everyday_words() -> frozenset[str]:
    # The shortest words, such as "a" and "en", are in many languages.
    frequent = {word for word in frequent_words()[:_EVERYDAY_WORDS] if len(word) > 2}
    return frozenset(frequent | {word for word in stop_words() if len(word) > 1}) - _FOREIGN


def are_foreign(split: Split, rows: Rows) -> NDArray[np.bool_]:
    """Whether each text has more words that are rare or another language's than everyday English ones."""
    frequent, everyday = english(), _everyday_words()
    is_rare = split.each(lambda word: word.isalpha() and word.islower() and word not in frequent)
    is_rare &= (rows < 0) | (rows >= _RARE_ROW)
    is_listed = split.each(lambda word: word.lower() in _FOREIGN and word not in _ENGLISH_ACRONYMS)
    foreign = split.total(np.where(is_listed, _LISTED_WEIGHT, is_rare))
    return (foreign >= _LEAST_FOREIGN) & (foreign > split.total(split.each(lambda word: word.lower() in everyday)))
