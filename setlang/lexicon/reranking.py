"""The second stage of `expand`: what the candidates as a whole, and their spelling and frequency, add to their fits."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from setlang.algebra.arrays import Floats, Rows, directions_of
from setlang.data import stop_words
from setlang.engine.geometry import Geometry
from setlang.lexicon.word_forms import are_forms_of_one_word, form_of
from setlang.stores.starter import frequent_words

# How far to lean towards the mean of the leading candidates, and away from the mean of them all.
FEEDBACK = 0.2
HUBNESS = 0.45
LEADERS = 20
WHITENING_POWER = 0.25
REJECTION_PENALTY = 1.0
REJECTION_MARGIN = 0.1
FORM_PENALTY = 1.1
ENDING_PENALTY = 1.5
RARITY_PENALTY = 0.55
# A candidate that is this many times as common as a seed gains nothing by being commoner still.
COMMON_ENOUGH = 7
# The top of a ranking has this many different words before it gives any word's other forms.
DIFFERENT_WORDS = 20

# The place by frequency that is assumed for a word that is not among the frequent ones.
_RARE_PLACE = 120_000
# Added to every place, since the commonest words differ more in their places than in their use.
_PLACE_OFFSET = 100
# Frequencies are English, so they apply only if this share of the leaders are frequent English words.
_LEAST_ENGLISH = 0.25


def leanings(units: Floats, geometry: Geometry) -> Floats:
    """The leaders show what is particular to the set. The mean of all is where the hubs, near everything, lie."""
    whiten = geometry.whitening(WHITENING_POWER)
    means = np.array([units[:LEADERS].mean(axis=0), units.mean(axis=0)])
    leaders, hubs = directions_of(whiten(means - geometry.mean))
    return units @ whiten(FEEDBACK * leaders - HUBNESS * hubs)


def rejections(units: Floats, seeds: Floats, rejected: Floats, geometry: Geometry) -> Floats:
    """A penalty for being closer to a rejected word than to any seed."""
    whiten = geometry.whitening(WHITENING_POWER)
    # A rejected word was a candidate too, so only what sets it apart from the others counts against its likes.
    centre = units.mean(axis=0)
    candidates, seeds, rejected = (directions_of(whiten(rows - centre)) for rows in (units, seeds, rejected))
    lead = (candidates @ rejected.T).max(axis=1) - (candidates @ seeds.T).max(axis=1)
    # The more words are rejected, the closer any candidate is to one of them by chance.
    penalties: Floats = REJECTION_PENALTY / len(rejected) ** 0.5 * (lead - REJECTION_MARGIN).clip(0)
    return penalties


def word_penalties(candidates: Sequence[str], seeds: Sequence[str]) -> Floats:
    """In standard deviations of the fits, for candidates that come best first."""
    total: Floats = (
        FORM_PENALTY * _disagreement(candidates, seeds, form_of)
        + ENDING_PENALTY * _disagreement(candidates, seeds, lambda word: word[-2:])
        + RARITY_PENALTY * _excess_rarity(candidates, seeds)
    )
    return total


def _disagreement(candidates: Sequence[str], seeds: Sequence[str], label_of: Callable[[str], str]) -> Floats:
    """The share of the seeds whose label is not each candidate's."""
    counts = Counter(map(label_of, seeds))
    agreeing = np.array([counts.get(label, 0) for label in map(label_of, candidates)])
    # Counting one more seed, of no kind, keeps a single seed from settling the matter.
    shares: Floats = 1 - agreeing / (len(seeds) + 1)
    return shares


@cache
def _places() -> dict[str, int]:
    return {word: place for place, word in enumerate(frequent_words())}


def _excess_rarity(candidates: Sequence[str], seeds: Sequence[str]) -> Floats:
    """The mean, over the seeds, of how far each candidate is from being common enough, on a log scale."""
    known = _places()
    places, seed_places = (
        np.array([known.get(word.lower(), _RARE_PLACE) for word in words]) for words in (candidates, seeds)
    )
    if np.mean(places[:LEADERS] < _RARE_PLACE) < _LEAST_ENGLISH:
        return np.zeros(len(candidates))
    if stop_words().isdisjoint(map(str.lower, seeds)):
        # Being common would otherwise carry "the" into any lexicon.
        places[[word.lower() in stop_words() for word in candidates]] = _RARE_PLACE
    bars = np.log((seed_places + _PLACE_OFFSET) / COMMON_ENOUGH)
    differences = np.log(places + _PLACE_OFFSET) - bars[:, None]
    excess: Floats = differences.clip(0).mean(axis=0)
    return excess


def different_words_first(candidates: Sequence[str], order: Rows, seeds: Sequence[str]) -> Rows:
    """The order, with the forms of the seeds and of better candidates moved to just after the first different words."""
    different: list[int] = []
    repeats: list[int] = []
    by_start: dict[str, list[str]] = {}
    for seed in seeds:
        by_start.setdefault(seed[:2].lower(), []).append(seed)
    for place in order.tolist():
        if len(different) == DIFFERENT_WORDS:
            break
        word = candidates[place]
        earlier = by_start.setdefault(word[:2].lower(), [])
        is_repeat = any(are_forms_of_one_word(word, other) for other in earlier)
        (repeats if is_repeat else different).append(place)
        earlier.append(word)
    return np.concatenate([np.array(different + repeats, np.int64), order[len(different) + len(repeats) :]])
