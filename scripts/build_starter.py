"""Builds setlang/data/starter.npz from spaCy's en_core_web_lg 3.8.0 and wordfreq 3.1.1.

pip install wordfreq==3.1.1
setlang fetch en_core_web_lg
python scripts/build_starter.py en_core_web_lg
"""

import re
import sys

import numpy as np
from wordfreq import top_n_list, word_frequency

from setlang import stores
from setlang.data import STARTER

WORDS = 40_000
COMPOUNDS = 1_500
# The table has these endings as words of their own. Each takes the frequency of its commonest use.
ENDINGS = {
    "n't": "don't",
    "'s": "it's",
    "'m": "i'm",
    "'re": "you're",
    "'ve": "i've",
    "'ll": "i'll",
    "'d": "i'd",
}


def choose(store: stores.Store) -> list[str]:
    keys = set(store.words)
    plain = [
        word for word in top_n_list("en", 2 * WORDS) if word in keys and re.fullmatch(r"[^\W\d_]+('[a-z]+)?|\d", word)
    ]
    frequency = {word: word_frequency(word, "en") for word in plain[: WORDS - COMPOUNDS - len(ENDINGS)]}

    # wordfreq has no counts for compounds. A word's vector tells how frequent it is, though, so a
    # linear model fitted on single words picks the compounds, from those whose parts are all frequent.
    def features(words: list[str]) -> np.ndarray:
        vectors = store.vectors(words).astype(float)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.hstack([vectors / lengths, lengths, np.ones_like(lengths)])

    training = sorted(word for word in keys if re.fullmatch("[a-z]+", word))
    logs = np.log([word_frequency(word, "en", minimum=1e-9) for word in training])
    model = np.linalg.lstsq(features(training), logs)[0]
    compounds = sorted(
        word
        for word in keys
        if re.fullmatch("[a-z]+(-[a-z]+)+", word) and all(part in frequency for part in word.split("-"))
    )
    predicted = np.exp(features(compounds) @ model)
    # A compound is placed by its prediction, but no earlier than the 10,000th word.
    most = frequency[plain[10_000]]
    frequency |= {compounds[at]: min(predicted[at], most) for at in np.argsort(-predicted)[:COMPOUNDS]}
    frequency |= {ending: word_frequency(example, "en") for ending, example in ENDINGS.items()}
    return sorted(frequency, key=lambda word: -frequency[word])


def main(source: str) -> None:
    store = stores.open(source)
    words = choose(store)
    vectors = store.vectors(words)
    steps = np.abs(vectors).max(axis=1) / 127
    levels = np.rint(vectors / steps[:, None]).astype(np.int8)
    np.savez(STARTER, words=np.frombuffer("\n".join(words).encode(), np.uint8), levels=levels, steps=steps)


if __name__ == "__main__":
    main(sys.argv[1])
