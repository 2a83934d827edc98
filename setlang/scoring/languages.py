"""Tells the texts that English vectors cannot read. A large English table has rows for foreign words too."""

import numpy as np
from numpy.typing import NDArray

from setlang.data import stop_words
from setlang.texts.splitting import Split

# Each language's commonest words, without those that English has too.
_BY_LANGUAGE = {
    "German": "der das und ist nicht ich ein eine zu mit sich auf für auch dem sie wir aber habe wie noch mir sehr",
    "French": "le les et est pas je une des du que qui il elle nous vous dans avec ce très mais sur suis",
    "Spanish": "el los las es una por para muy pero estoy está como más del lo mi yo se",
    "Portuguese": "não um uma os com muito mas estou você eu isso é",
    "Italian": "di che è sono molto gli della questo anche io perché",
    "Dutch": "het een niet ik en zijn maar ook voor dat",
}
_FOREIGN = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split()) | {"de", "la", "un", "y"}
# One may be part of a name or a borrowed phrase.
_LEAST_FOREIGN = 2


def are_foreign(split: Split) -> NDArray[np.bool_]:
    """Whether each text has more of another language's commonest words than of English ones."""
    foreign = split.total(split.each(lambda word: word.lower() in _FOREIGN))
    # Words such as "a" and "in" are in many languages.
    english = split.total(split.each(lambda word: len(word) > 1 and word.lower() in stop_words()))
    return (foreign >= _LEAST_FOREIGN) & (foreign > english)
