"""How pleasant a word is. Opposites share their contexts, and so lie close together, but often differ in this."""

from contextlib import suppress

from setlang.algebra.arrays import unit_rows
from setlang.errors import SetlangError
from setlang.scoring.scales import Ruler
from setlang.stores.frequency import Frequencies
from setlang.stores.protocol import Store

_PLEASANT = ("good", "excellent", "pleasant", "success", "benefit", "safe", "happy", "wonderful")
_UNPLEASANT = ("bad", "terrible", "unpleasant", "failure", "harm", "dangerous", "sad", "horrible")


def valence_ruler(store: Store) -> Ruler | None:
    """None unless the store is English."""
    poles = [rows[rows >= 0] for rows in map(store.lookup, (_PLEASANT, _UNPLEASANT))]
    if not store.derived(Frequencies).is_english or 2 * min(map(len, poles)) < len(_PLEASANT):
        return None
    pleasant, unpleasant = (unit_rows(store.vectors_at(rows)).mean(axis=0) for rows in poles)
    with suppress(SetlangError):
        return Ruler(store, pleasant - unpleasant) if (pleasant != unpleasant).any() else None
    return None
