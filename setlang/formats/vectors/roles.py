"""Decides which columns of a table hold the keys and which the vectors."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from setlang.errors import SetlangError, quoted
from setlang.formats.options import Options
from setlang.formats.remarks import Remarks
from setlang.formats.vectors.column_kinds import Kind

SURE_KEY_NAMES = ("word", "key", "token", "term")
TEXT_KEY_NAMES = ("text", "sentence", "document", "documents", "content")
# What pandas calls a column that only numbers the rows.
_is_index = re.compile(r"|unnamed: 0|index|__index_level_0__").fullmatch
_is_identifier = re.compile(r"(.*[_ ])?id|key|word|token|term|node|item").fullmatch
_is_tally = re.compile(r"count|freq|frequency|rank|cluster|class|label").fullmatch


class Roles(NamedTuple):
    """`values` is one column of whole vectors, or several of numbers. A bare matrix has no `key`."""

    key: int | None
    values: list[int]
    # The columns that say something more of each row.
    others: list[int]


class Header:
    """A table's columns. Unnamed ones are named by their numbers, from 1."""

    def __init__(self, label: str, names: Sequence[str], kinds: Sequence[Kind]) -> None:
        self._label, self._names, self._kinds = label, names, kinds
        self._folded = [name.strip().lower() for name in names]

    def choose(self, options: Options, remarks: Remarks, *, has_list: bool = False) -> Roles:
        """`has_list` says that a word list is at hand, so that bare numbers need not serve as keys."""
        key = self._key(options.key_column, has_list)
        numbers = [at for at in self._of_kind(Kind.INTEGER, Kind.DECIMAL) if at != key]
        vectors = self._of_kind(Kind.VECTOR)
        if options.vector_column is not None:
            wanted = options.vector_column.lower()
            named = [at for at in vectors if self._folded[at] == wanted][:1]
            if not (values := named or [at for at in numbers if self._folded[at].startswith(wanted)]):
                raise self._missing(options.vector_column, "vector_column")
        elif len(vectors) > 1:
            raise self._ambiguous(vectors, "vector")
        else:
            values = vectors or self._dimensions(numbers, remarks)
        unnamed = [at for at in self._of_kind(Kind.INTEGER, Kind.BLANK) if _is_index(self._folded[at])]
        unnamed += [at for at in self._of_kind(Kind.BLANK) if self._folded[at].isdecimal()]
        others = set(range(len(self._names))) - {key, *values, *vectors, *unnamed}
        return Roles(key, values, sorted(others))

    def _key(self, wanted: str | None, has_list: bool) -> int | None:
        if wanted is not None and wanted.lower() in self._folded:
            return self._folded.index(wanted.lower())
        if wanted is not None and not has_list:
            raise self._missing(wanted, "key_column")
        if candidates := self._of_kind(Kind.TEXT):
            words = [at for at in candidates if self._folded[at] in SURE_KEY_NAMES]
            likely = words or [at for at in candidates if self._folded[at] in TEXT_KEY_NAMES]
        else:
            integers = self._of_kind(Kind.INTEGER)
            candidates = [at for at in integers if not _is_index(self._folded[at])]
            likely = [at for at in candidates if _is_identifier(self._folded[at])]
            if not self._of_kind(Kind.VECTOR):
                # Among columns of numbers, only a name or the first place marks a key.
                candidates = likely or [at for at in candidates if at == 0 and not has_list]
            candidates = candidates or [at for at in integers if _is_index(self._folded[at]) and not has_list][:1]
        if len(candidates) > 1 and len(likely) != 1:
            raise self._ambiguous(candidates, "key")
        return next(iter(likely or candidates), None)

    def _dimensions(self, numbers: list[int], remarks: Remarks) -> list[int]:
        integers = set(self._of_kind(Kind.INTEGER))
        indexes = {at for at in integers if _is_index(self._folded[at]) or self._folded[at] == "id"}
        labels = {at for at in integers if _is_identifier(self._folded[at]) or _is_tally(self._folded[at])}
        if not (kept := [at for at in numbers if at not in indexes | labels]):
            raise SetlangError(
                f"{self._label} has no column of vectors or numbers", f"its columns are {quoted(self._names)}"
            )
        # Beside d0, d1, d2..., a column named another way is not a dimension.
        stems = {at: re.sub(r"\d+", "#", self._folded[at]) for at in kept}
        stem, count = Counter(stems.values()).most_common(1)[0]
        if "#" in stem and count > max(1, len(kept) / 2):
            kept = [at for at in kept if stems[at] == stem]
        elif (doubtful := [at for at in kept if at in integers]) and (len(doubtful) < len(kept) or "#" not in stem):
            remarks.add(f"took columns of whole numbers for dimensions: {self._quoted(doubtful)}; see vector_column=")
        if others := sorted(set(numbers) - {*kept, *indexes}):
            remarks.add(
                f"took some columns of numbers for facts about the rows, not dimensions: {self._quoted(others)}"
            )
        return kept

    def _of_kind(self, *wanted: Kind) -> list[int]:
        return [at for at, kind in enumerate(self._kinds) if kind in wanted]

    def _quoted(self, columns: list[int]) -> str:
        return quoted([self._names[at] for at in columns])

    def _missing(self, name: str, option: str) -> SetlangError:
        return SetlangError(
            f'{self._label} has no column "{name}"', f"its columns are {quoted(self._names)}", argument=option
        )

    def _ambiguous(self, columns: list[int], role: str) -> SetlangError:
        return SetlangError(
            f"{self._label} has several columns that could hold the {role}s: {self._quoted(columns)}",
            f'name one with {role}_column="NAME", or --{role}-column NAME',
        )
