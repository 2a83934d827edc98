"""Checks weat against WEFE, on every four neighbouring sets of a table with the columns set and word.

pip install wefe
python benchmarks/check_weat.py en_core_web_lg weat.tsv
"""

import sys
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import setlang
from setlang.evaluation.concept_sets import read_sets

# WEFE 0.4.1 uses a name that NumPy 2 dropped.
vars(np)["float_"] = np.float64
from wefe.metrics import WEAT  # noqa: E402
from wefe.query import Query  # noqa: E402
from wefe.word_embedding_model import WordEmbeddingModel  # noqa: E402

ev = setlang.Evaluator(sys.argv[1])
sets, _ = read_sets([Path(sys.argv[2])], None)
# Words that share a row count once in setlang, so both get each row once.
sets = [list(dict.fromkeys(ev.store.keys_at(ev.store.lookup([w for w in words if w in ev.store])))) for words in sets]
words = sorted({word for listed in sets for word in listed})
keyed = KeyedVectors(ev.store.dim)
keyed.add_vectors(words, ev.store.vectors(words))

gaps = []
for x, y, a, b in zip(sets, sets[1:], sets[2:], sets[3:]):
    theirs = WEAT().run_query(Query([x, y], [a, b]), WordEmbeddingModel(keyed), return_effect_size=True)
    # WEFE divides by the population's standard deviation, and the paper by the sample's.
    count = len(x) + len(y)
    ours = ev.call("weat", x, y, a, b)["effect_size"] * (count / (count - 1)) ** 0.5
    gaps.append(abs(ours - theirs["effect_size"]))
print(f"{len(gaps)} tests; the largest difference in effect size is {max(gaps):.1e}")
