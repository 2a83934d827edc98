"""Which tokens of a text a negation reaches."""

import numpy as np

from setlang.algebra.arrays import Rows
from setlang.scoring.reading import Reading

REACH = 3
_BY_LANGUAGE = {
    "English": "not no never without nothing none nobody neither nor hardly barely cannot"
    " dont cant wont didnt doesnt isnt wasnt arent aint",
    "German": "nicht kein keine keinen keinem keiner nie niemals nichts ohne",
    "French": "pas jamais rien aucun aucune sans",
    "Spanish and Portuguese": "nunca jamás nada tampoco ningún ninguna não nem sem",
    "Russian": "не нет ни никогда без",
}
_NEGATIONS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
_CLAUSE_ENDS = frozenset([*".,;:!?…—–-()[]。，", "but", "aber", "sondern", "mais", "pero", "sino", "mas", "но", "а"])


def negators(reading: Reading) -> Rows:
    """For each token, the word that negates it, or -1. A negation reaches a few words on, within its clause."""
    split = reading.split
    is_negation = np.array([word in _NEGATIONS or word.endswith("n't") for word in reading.labels], bool)
    is_end = np.array([word in _CLAUSE_ENDS for word in reading.labels], bool)
    is_stop = (is_negation | is_end)[split.numbers] | split.are_first
    last_stops = np.maximum.accumulate(np.where(is_stop, np.arange(len(is_stop)), 0))
    words_so_far = reading.is_word[split.numbers].cumsum()
    is_reached = ~is_stop & (words_so_far - words_so_far[last_stops] <= REACH)
    negating = split.numbers[last_stops]
    return np.where(is_reached & is_negation[negating], negating, -1)
