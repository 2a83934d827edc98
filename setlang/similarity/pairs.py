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
from setlang.texts.splitting import chunks

_TOKENS_IN_BATCH = 6000
# Lengths are padded to a multiple of this, which depends on the pair alone.
_PADDING = 4
_DECIMALS = 6


def similarities(
    source: TokenSource, firsts: Sequence[str], seconds: Sequence[str], settings: Settings
) -> list[float | None]:
    """A pair has no score if a text is empty, or has no known token and none of the other's."""
    if len(firsts) != len(seconds):
        raise SetlangError(f"the lists must be of one length, but have {len(firsts):,} and {len(seconds):,} texts")
    if settings.method not in MATCHINGS and (settings.part or settings.weights is not None):
        raise SetlangError(f"{settings.method} has no parts or weights", f"these have: {', '.join(MATCHINGS)}")
    scores: list[float | None] = []
    unknown: dict[str, None] = {}
    with progress.bar("comparing", len(firsts), "pair", least=2) as advance:
        for part in chunks((len(a) + len(b) for a, b in zip(firsts, seconds)), source.characters_at_once):
            tokens = settings.tokens(source, [*firsts[part], *seconds[part]])
            scores += score_pairs(tokens, settings)
            unknown.update(dict.fromkeys(tokens.unknown))
            advance(part.stop - part.start)
    _warn_of_unknown(list(unknown), settings)
    if unscored := [str(number) for number, score in enumerate(scores, 1) if score is None]:
        numbers = shortened(unscored, 10)
        which = "this pair has" if len(scores) == 1 else f"{counted(len(unscored), 'pair')} (number {numbers}) got"
        warn(f"{which} no score, because a text is empty or has no known word")
    return scores


def _warn_of_unknown(words: list[str], settings: Settings) -> None:
    if words:
        treatment = "left out" if settings.is_papers else "matched by spelling alone"
        warn(f"{counted(len(words), 'unknown word')} {treatment}: {quoted(words, most=10)}")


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
        scores[pairs] = settings.score(tokens, numbers, first)

    parallel_map(
        fill,
        [
            np.array(pairs[part])
            for shape, pairs in by_shape.items()
            for part in slices(len(pairs), 1 + _TOKENS_IN_BATCH // sum(shape))
        ],
    )
    if tokens.own_weights is not None:
        # Of a text with no known word, all that can be told is whether the other has its words too.
        owners = np.arange(2 * count).repeat(lengths)
        known = np.bincount(owners, tokens.own_weights[tokens.numbers] == 0, 2 * count).reshape(2, count)
        scores[(known.min(axis=0) == 0) & (scores == 0)] = np.nan
    return [None if score != score else score for score in scores.round(_DECIMALS).tolist()]


def token_matches(source: TokenSource, first: str, second: str, settings: Settings) -> tuple[Tokens, Match | None]:
    """Two texts' tokens in their order, and how each fares in the other text."""
    if settings.method not in MATCHINGS:
        raise SetlangError(f"{settings.method} does not score token by token", f"these do: {', '.join(MATCHINGS)}")
    tokens = settings.tokens(source, [first, second])
    _warn_of_unknown(tokens.unknown, settings)
    a, b = tokens.texts
    return tokens, settings.match(tokens, np.array([a + b]), len(a)) if a and b else None
