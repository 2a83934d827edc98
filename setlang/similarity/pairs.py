"""Scores pairs of texts, in batches of equal shape."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Rows
from setlang.errors import SetlangError, counted, quoted, shortened, warn
from setlang.parallel import parallel_map, slices
from setlang.similarity.batches import Match
from setlang.similarity.methods import MATCHINGS, OVERLAPS, Settings
from setlang.similarity.tokens import Tokens, TokenSource

_TOKENS_IN_BATCH = 6000
# Lengths are padded to a multiple of this, which depends on the pair alone.
_PADDING = 4
_DECIMALS = 6


def similarities(
    source: TokenSource, firsts: Sequence[str], seconds: Sequence[str], settings: Settings
) -> list[float | None]:
    """A pair has no score if either text has no known token."""
    if len(firsts) != len(seconds):
        raise SetlangError(f"the lists must be of one length, but have {len(firsts):,} and {len(seconds):,} texts")
    if settings.method not in MATCHINGS and (settings.part or settings.weights is not None):
        raise SetlangError(f"{settings.method} has no parts or weights", f"these have: {', '.join(MATCHINGS)}")
    scores: list[float | None] = []
    unknown: dict[str, None] = {}
    with progress.bar("comparing", len(firsts), "pair", least=2) as advance:
        for part in _chunks(firsts, seconds, source.characters_at_once):
            tokens = settings.tokens(source, [*firsts[part], *seconds[part]])
            scores += score_pairs(tokens, settings)
            unknown.update(dict.fromkeys(tokens.unknown))
            advance(part.stop - part.start)
    warn_of_unknown(list(unknown))
    if unscored := [str(number) for number, score in enumerate(scores, 1) if score is None]:
        numbers = shortened(unscored, 10)
        which = "this pair has" if len(scores) == 1 else f"{counted(len(unscored), 'pair')} (number {numbers}) got"
        warn(f"{which} no score, because a text is empty or has no known word")
    return scores


def warn_of_unknown(words: list[str]) -> None:
    if words:
        warn(f"left out {counted(len(words), 'unknown word')}: {quoted(words, most=10)}")


def _chunks(firsts: Sequence[str], seconds: Sequence[str], characters: int) -> list[slice]:
    sizes = np.cumsum([len(first) + len(second) + 1 for first, second in zip(firsts, seconds)])
    starts = np.flatnonzero(np.diff(sizes // characters, prepend=-1)).tolist()
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(sizes)])]


def score_pairs(tokens: Tokens, settings: Settings) -> list[float | None]:
    """Score each text of the first half against its partner in the second."""
    count = len(tokens.lengths) // 2
    if overlap := OVERLAPS.get(settings.method):
        markers = {label for label, pieces in zip(tokens.labels, tokens.pieces) if not pieces}
        sets = [{tokens.labels[number] for number in text} - markers for text in tokens.texts]
        return [round(overlap(a, b), _DECIMALS) if a and b else None for a, b in zip(sets, sets[count:])]

    lengths = tokens.lengths
    starts, widths = np.cumsum(lengths) - lengths, (lengths + -lengths % _PADDING).tolist()
    flat = np.append(tokens.numbers, 0)
    by_shape = defaultdict(list)
    for pair, shape in enumerate(zip(widths, widths[count:])):
        if all(shape):
            by_shape[shape].append(pair)
    scores = np.full(count, np.nan)

    def padded(texts: Rows, width: int) -> Rows:
        places = np.arange(width)
        # Sorted, so that word order cannot change even the rounding.
        return np.sort(flat[np.where(places < lengths[texts, None], starts[texts, None] + places, -1)])

    def fill(pairs: Rows) -> None:
        first, second = widths[pairs[0]], widths[pairs[0] + count]
        numbers = np.hstack([padded(pairs, first), padded(pairs + count, second)])
        scores[pairs] = settings.score(tokens.vectors[numbers], first)

    parallel_map(
        fill,
        [
            np.array(pairs[part])
            for shape, pairs in by_shape.items()
            for part in slices(len(pairs), 1 + _TOKENS_IN_BATCH // sum(shape))
        ],
    )
    return [None if score != score else score for score in scores.round(_DECIMALS).tolist()]


def token_matches(source: TokenSource, first: str, second: str, settings: Settings) -> tuple[Tokens, Match | None]:
    """Two texts' tokens in their order, and how each fares in the other text."""
    if settings.method not in MATCHINGS:
        raise SetlangError(f"{settings.method} does not score token by token", f"these do: {', '.join(MATCHINGS)}")
    tokens = settings.tokens(source, [first, second])
    warn_of_unknown(tokens.unknown)
    a, b = tokens.texts
    return tokens, settings.match(tokens.vectors[a + b][None], len(a)) if a and b else None
