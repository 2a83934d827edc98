"""Places texts on a scale from -1 to 1, by where their words lie along a direction."""

from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, Rows, unit_rows
from setlang.engine.geometry import Geometry
from setlang.errors import SetlangError
from setlang.scoring.evidence import by_text
from setlang.scoring.reading import Reading
from setlang.stores.frequency import common_words
from setlang.stores.protocol import Store
from setlang.texts.splitting import numbered
from setlang.texts.weights import word_weights

WHITENING_POWER = 0.25
# A word this probable has half the weight of a very rare one.
HALF_WEIGHT = 2e-3
# "Not good" is less bad than "good" is good.
NEGATED = -0.5
# Evidence adds up over about this many words. Past that it is averaged, so a long text gains nothing by its length.
SHORT_TEXT = 50
# A lone word whose place has this square scores tanh(1).
STRONG = 8
# Smaller pulls than this share of the text's largest are not shown.
_LEAST_SHOWN = 0.1
# Less than this is rounding, as along a direction that has been projected out.
_LEAST_SPREAD = 1e-5


class Ruler:
    """Reads a unit row's place along a direction, in standard deviations from the median common word."""

    def __init__(self, store: Store, direction: Floats) -> None:
        direction = unit_rows(direction)
        if (store.derived(_common_units) @ direction).std() < _LEAST_SPREAD:
            raise SetlangError(f"the vectors of {store.name} do not differ along this direction, so it is no scale")
        # Whitening makes words' places more telling, but an encoder's texts' less so.
        if not store.traits.encoder:
            whiten = store.derived(Geometry).whitening(WHITENING_POWER)
            # Both the row and the direction are whitened, and the first can be folded into the second.
            direction = whiten(whiten(direction))
        places = store.derived(_common_units) @ direction
        spread = float(places.std())
        self._direction, self._median = direction / spread, float(np.median(places)) / spread

    def __call__(self, units: Floats) -> Floats:
        return units @ self._direction - self._median


def _common_units(store: Store) -> Floats:
    vectors = store.sample() if store.traits.encoder else common_words(store).vectors
    return unit_rows(vectors).astype(np.float32)


class Pulls(NamedTuple):
    reading: Reading
    # For each token: how far it moves its text, and the word that negates it, or -1.
    amounts: Floats
    negators: Rows

    def scores(self) -> Floats:
        split = self.reading.split
        lengths = np.maximum(split.total(self.reading.is_word), 1)
        totals = np.bincount(split.owners, self.amounts, split.texts)
        scores: Floats = np.tanh(totals / np.sqrt(lengths * (1 + lengths / SHORT_TEXT)) / STRONG)
        return scores

    def evidence(self) -> list[list[str]]:
        """The words that moved each text most, either way. A negated word is shown with its negation."""
        split, words = self.reading.split, self.reading.labels
        labels, of_words = numbered(words)
        numbers = of_words[split.numbers]
        negated = np.flatnonzero(self.negators >= 0)
        pairs = zip(self.negators[negated].tolist(), split.numbers[negated].tolist())
        labels, numbers[negated] = numbered([f"{words[negator]} {words[word]}" for negator, word in pairs], labels)

        cells, places = np.unique(split.owners * len(labels) + numbers, return_inverse=True)
        owners, numbers = np.divmod(cells, max(len(labels), 1))
        sizes = np.abs(np.bincount(places, self.amounts, len(cells)))
        largest = np.zeros(split.texts)
        np.maximum.at(largest, owners, sizes)
        shown = np.flatnonzero(sizes > _LEAST_SHOWN * largest[owners])
        shown = shown[np.lexsort((-sizes[shown], owners[shown]))]
        return by_text(labels, numbers[shown], owners[shown], split.texts)


def pulls(reading: Reading, ruler: Ruler, negators: Rows) -> Pulls:
    places = reading.measured(lambda units: ruler(units)[:, None], 1)[:, 0]
    # Squaring lets a few words near the poles outweigh many that lean a little by chance.
    of_words = places * np.abs(places) * word_weights(reading.store, reading.labels, HALF_WEIGHT)
    return Pulls(reading, of_words[reading.split.numbers] * np.where(negators < 0, 1, NEGATED), negators)
