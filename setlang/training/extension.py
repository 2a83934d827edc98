"""Vectors for the words that a store lacks, from the words around them (Khodak and others, 2018).

A ridge regression learns, on the words that the store has, how a word's mean context turns into its vector.
"""

from collections.abc import Iterator

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Floats, Rows, directions_of, row_lengths, unit_rows
from setlang.errors import SetlangError
from setlang.formats.batch import Batch
from setlang.stores.frequency import COUNT_COLUMN
from setlang.stores.protocol import Store
from setlang.texts.letter_case import lower_case_first
from setlang.texts.weights import rarity
from setlang.texts.words import Kind, kind_of_word
from setlang.training.corpus import END_OF_TEXT, PUNCTUATION, Corpus
from setlang.training.phrases import Phrases, find_phrases

# A context word this probable has half the weight of a very rare one.
HALF_WEIGHT = 1e-2
RIDGE = 2.0
# A word with this many uses has half the say of a very frequent one in the regression.
HALF_TRUST = 30
# How much of the mean vector is added back. All of it would make every new word a neighbour of everything.
MEAN_SHARE = 0.5


def missing_words(corpus: Corpus, base: Store, min_count: int, window: int) -> Batch:
    """The words and phrases that the corpus uses often enough and the base lacks, commonest first."""
    phrases = find_phrases(corpus)
    words = corpus.words
    phrase_keys = phrases.keys(words)
    rows = np.append(lower_case_first(base, words), base.lookup([key.replace("_", " ") for key in phrase_keys]))
    known = np.flatnonzero(rows[: len(words)] >= 0)
    if not len(known):
        raise SetlangError(f"no word of the corpus is in {base.name}, so it gives no contexts to learn from")
    vectors = base.vectors_at(rows[known])
    units = unit_rows(vectors)
    weights = rarity(corpus.counts[known] / corpus.counts.sum(), HALF_WEIGHT)
    centre = np.average(units, axis=0, weights=weights * corpus.counts[known])

    sums, counts = _context_sums(corpus, phrases, known, (units - centre) * weights[:, None], window)
    contexts = directions_of(sums)
    keys = words + phrase_keys
    is_new = (rows < 0) & (counts >= min_count) & sums.any(axis=1) & [kind_of_word(key) != Kind.NUMBER for key in keys]
    new = np.flatnonzero(is_new)[np.argsort(-counts[is_new], kind="stable")]
    predicted = _predicted(contexts[new], contexts[known], units, counts[known])
    predicted *= np.median(row_lengths(vectors.astype(np.float64)))

    columns = base.traits.columns
    cells = [[str(counts[word]) if name == COUNT_COLUMN else "" for name in columns] for word in new.tolist()]
    return Batch(
        [keys[word] for word in new.tolist()], predicted.astype(vectors.dtype), None, cells if columns else None
    )


def _predicted(contexts: Floats, known_contexts: Floats, known_units: Floats, counts: Rows) -> Floats:
    trust = counts**2 / (counts**2 + HALF_TRUST**2)
    mean = np.average(known_units, axis=0, weights=trust)
    trusted = known_contexts.T * trust
    scatter, dim = trusted @ known_contexts, len(mean)
    # Leaning to the identity leaves a small corpus with the plain mean of the contexts.
    prior = RIDGE * np.eye(dim)
    mapping = np.linalg.solve(scatter + prior, trusted @ (known_units - mean) + prior)
    return directions_of(directions_of(contexts @ mapping) + MEAN_SHARE * mean)


def _context_sums(corpus: Corpus, phrases: Phrases, known: Rows, vectors: Floats, window: int) -> tuple[Floats, Rows]:
    """For each word and then each phrase: the sum of the known words' vectors around it, and its uses."""
    from scipy.sparse import coo_array

    size = phrases.vocabulary + len(phrases.pairs)
    # The two places at the end are those of the marks, whose numbers are negative.
    places = np.full(phrases.vocabulary + 2, -1)
    places[known] = np.arange(len(known))
    sums, counts = np.zeros((size, vectors.shape[1]), np.float32), np.append(corpus.counts, 0 * phrases.pairs)
    with progress.bar("learning", int(corpus.counts.sum()), "word") as advance:
        for tokens in corpus.blocks():
            starts, numbers = phrases.found_in(tokens)
            counts += np.bincount(phrases.vocabulary + numbers, minlength=size)
            targets, neighbours, distances = np.hstack(
                list(_pairs(tokens, starts, phrases.vocabulary + numbers, window))
            )
            # A word says nothing of itself, and an unknown one could not.
            is_context = (places[neighbours] >= 0) & (neighbours != targets)
            cells = targets[is_context], places[neighbours[is_context]]
            nearness = distances[is_context].astype(np.float32) ** -0.5
            together = coo_array((nearness, cells), (size, len(known))).tocsr()
            sums += together @ vectors.astype(np.float32)
            advance(int(np.count_nonzero(tokens >= 0)))
    return sums, counts


def _pairs(tokens: Rows, phrase_starts: Rows, phrases: Rows, window: int) -> Iterator[Rows]:
    """Three rows at a time: targets, a neighbour of each in the same text, and how far away that is."""
    positions = np.flatnonzero(tokens != PUNCTUATION)
    tokens, phrase_starts = tokens[positions], positions.searchsorted(phrase_starts)
    texts, words = (tokens == END_OF_TEXT).cumsum(), np.flatnonzero(tokens >= 0)
    for targets, starts, length in ((tokens[words], words, 1), (phrases, phrase_starts, 2)):
        for offset in (*range(-window, 0), *range(length, length + window)):
            others = starts + offset
            is_near = (others >= 0) & (texts.take(others, mode="clip") == texts[starts])
            distances = np.full(np.count_nonzero(is_near), -offset if offset < 0 else offset - length + 1)
            yield np.stack([targets[is_near], tokens.take(others[is_near], mode="clip"), distances])
