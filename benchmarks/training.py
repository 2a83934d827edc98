"""Measures what `setlang train` learns from a corpus.

python benchmarks/training.py SPEECHES.csv.gz CONCEPTS
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

import setlang
from setlang.algebra.arrays import unit_rows
from setlang.evaluation import concepts
from setlang.texts.compounds import plain_words
from setlang.texts.splitting import split_texts

HIDDEN = 300
USES = {"20 or more": (20, np.inf), "20 to 25": (20, 25), "5 to 9": (5, 9)}
FAMILIES = [["lda-1k"], ["battig", "ap", "bless"], ["wordnet-nouns", "wordnet-verbs"]]


def hidden_words(texts, split):
    """Words are taken out of the starter vectors and learnt again."""
    starter, generator = setlang.stores.open(), np.random.default_rng(1)
    rows = {word: row for row, word in enumerate(starter.words)}
    units, counts = unit_rows(starter.vectors(starter.words)), np.bincount(split.numbers)
    for label, (low, high) in USES.items():
        fitting = [word for word, count in zip(split.words, counts) if low <= count <= high and word in rows]
        hidden = generator.choice(list(filter(str.isalpha, fitting)), HIDDEN, replace=False).tolist()
        kept = [word for word in rows if word not in hidden]
        start = time.perf_counter()
        learnt = setlang.train(texts, setlang.stores.from_array(kept, starter.vectors(kept)))
        seconds, cosines = time.perf_counter() - start, learnt.vectors(hidden) @ units.T
        own = cosines[np.arange(HIDDEN), [rows[word] for word in hidden]]
        print(f"{label} uses: median rank {np.median((cosines >= own[:, None]).sum(axis=1)):g}, in {seconds:.0f} s")


def new_vectors(texts, split, folder):
    # gensim reads only the first 10,000 words of a sentence.
    lines = [words[at : at + 1000] for words in split.as_lists() for at in range(0, len(words), 1000)]
    stores = {"setlang train": setlang.train(texts, seed=1), "gensim's defaults": Word2Vec(lines, workers=1)}
    for name, store in stores.items():
        session = setlang.Evaluator(store).session
        cells = []
        for family in FAMILIES:
            table = concepts.evaluate(session, [folder / f"{one}.tsv" for one in family], "test", whole_store=True)
            precision = dict(zip(zip(table["query"], table["method"]), table["MAP"]))
            cells.append(f"{precision['A', 'mean of vectors']:.1f} / {precision['A', 'expand']:.1f}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    corpus = setlang.Evaluator().call("read", sys.argv[1], "text")
    tokens = plain_words(split_texts([text.lower() for text in corpus]), None)
    hidden_words(corpus, tokens)
    new_vectors(corpus, tokens, Path(sys.argv[2]))
