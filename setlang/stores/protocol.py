"""What the rest of setlang asks of a table of vectors."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from setlang import deadline
from setlang.algebra.arrays import Floats, Rows
from setlang.errors import UnknownWordError, closest, quoted
from setlang.scan.search import NO_HITS, Hits, Search, best_of
from setlang.stores.spaces import LANDMARKS, Space, landmarks_of

if TYPE_CHECKING:
    from setlang.formats.vectors.fasttext import Subwords

# What a store remembers of an encoder that has no name.
FUNCTION = "a Python function"
# Row numbers are from 0 up to this.
ROW_NUMBERS = 1 << 62

_BLOCK_VALUES = 2_000_000
_SAMPLE_ROWS, _SAMPLE_VALUES = 20_000, 8_000_000
_SUGGESTED_FROM = 50_000
_SUGGESTED_FOR = 8

Derived = TypeVar("Derived")


class Traits(NamedTuple):
    """What a store remembers besides its rows."""

    # The sentence model that made the vectors, which then embeds text that has no key.
    encoder: str | None = None
    # The rows' other columns, and those of them that rankings show.
    columns: Sequence[str] = ()
    shown: Sequence[str] = ()
    # What was dropped or assumed when the vectors were read.
    remarks: Sequence[str] = ()
    # The landmarks of its space, if it was derived from a store whose rows are not its own.
    space: Sequence[str] = ()
    # What the encoder was given before each query, and before each text.
    query_prefix: str = ""
    text_prefix: str = ""
    # The column in which the passages of one document agree.
    id_column: str | None = None
    # A digest of where the documents came from.
    source: str | None = None
    # What the column of the keys was called there.
    key_column: str | None = None

    @classmethod
    def from_dict(cls, given: Mapping[str, Any]) -> "Traits":
        """From a place that others can write to, so whatever is of the wrong kind is passed over."""

        def fits(name: str, value: object) -> bool:
            if cls._field_defaults[name] == ():
                return isinstance(value, list) and all(isinstance(item, str) for item in value)
            return isinstance(value, str)

        return cls(**{name: given[name] for name in cls._fields if fits(name, given.get(name))})

    def portable(self) -> dict[str, object]:
        """What a table needs besides its own columns to be this store again."""
        return self._replace(columns=(), remarks=()).as_dict()

    def as_dict(self) -> dict[str, object]:
        """Without what is at its default, so that the traits of later versions trouble earlier ones only if used."""
        return {name: value for name, value in self._asdict().items() if value}


class Store(ABC):
    """Keyed vectors. A subclass supplies the five abstract members, and the rest follows.

    Rows are numbered, and the numbers break ties. Every vector is finite and not zero.
    """

    name: str = "custom vectors"
    traits: Traits = Traits()
    # The files that it was read from, which nothing should overwrite.
    files: Sequence[str] = ()
    # Whether its rows are numbered from 0 with no gaps, never change, and can be read by several threads.
    is_fixed = False
    subwords: "Subwords | None" = None
    # The encoder itself, if the store was made in this process.
    live_encoder: Any = None
    _way_out = "setlang train can add the words of your own texts"

    @property
    @abstractmethod
    def dim(self) -> int:
        """The number of values in a vector."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of rows."""

    @abstractmethod
    def find(self, keys: Sequence[str]) -> Rows:
        """The row of each key, spelt exactly so, or -1."""

    @abstractmethod
    def keys_at(self, rows: Rows) -> list[str]:
        """The key that each row is shown by."""

    @abstractmethod
    def vectors_at(self, rows: Rows) -> Floats:
        """The rows' vectors, in the precision that they are stored in."""

    def rows_at(self, positions: Rows) -> Rows:
        """The numbers of the rows at these positions. Override this if the numbering has gaps."""
        return positions

    def aliases_at(self, rows: Rows) -> list[list[str]]:
        """The further keys that find each row."""
        return [[] for _ in rows]

    def column_at(self, name: str, rows: Rows) -> list[str]:
        """The rows' cells in one of `traits.columns`."""
        raise KeyError(name)

    def subword_vectors(self, words: Sequence[str]) -> Floats | None:
        """Vectors for words that have no row, from their letters, if the store has any such way."""
        return None if self.subwords is None else self.subwords.vectors(words)

    def snapshot(self) -> AbstractContextManager[Hashable]:
        """Hold the rows still for one query, and give a value that differs once they have changed."""
        return nullcontext()

    def verify(self) -> None:  # noqa: B027
        """Raise a `StoreError` if any of the data is damaged, however long it takes to tell."""

    def search(self, searches: Sequence[Search], among: Rows | None = None) -> list[Hits]:
        """Answer each search exactly, over all rows or the distinct ones in `among`."""
        hits = [NO_HITS] * len(searches)
        for rows in self.row_blocks(among):
            vectors = self.vectors_at(rows)
            hits = [
                best_of(search, [so_far, Hits(rows, search.score.exact(vectors))])
                for search, so_far in zip(searches, hits)
            ]
        return hits

    def row_blocks(self, among: Rows | None = None) -> Iterator[Rows]:
        """Row numbers, in pieces whose vectors fit easily in memory."""
        count, size = len(self if among is None else among), 1 + _BLOCK_VALUES // self.dim
        for start in range(0, count, size):
            deadline.check()
            positions = np.arange(start, min(start + size, count))
            yield self.rows_at(positions) if among is None else among[positions]

    def sample(self) -> Floats:
        """The vectors of evenly spaced rows, for statistics that are the same on every backend."""
        return self.vectors_at(spread_rows(self, min(_SAMPLE_ROWS, _SAMPLE_VALUES // self.dim)))

    def derived(self, compute: Callable[["Store"], Derived]) -> Derived:
        """`compute(store)`, kept until the rows change."""
        kept = vars(self).setdefault("_derived", {})
        with self.snapshot() as version:
            if compute not in kept or kept[compute][0] != version:
                kept[compute] = version, compute(self)
            value: Derived = kept[compute][1]
        return value

    @cached_property
    def space(self) -> Space:
        """What its vectors can be compared with. Stores from one encoder share a space."""
        if self.traits.space or self.traits.encoder not in (None, FUNCTION):
            return Space(self.name, tuple(self.traits.space) or (f"encoder {self.traits.encoder}",))
        with self.snapshot():
            first = self.vectors_at(self.rows_at(np.arange(min(len(self), LANDMARKS))))
        return Space(self.name, tuple(landmarks_of(first)))

    def vocabulary(self) -> Sequence[str]:
        """Keys to suggest and complete from: all of them, if they are at hand."""
        with self.snapshot():
            return self.keys_at(self.rows_at(np.arange(min(len(self), _SUGGESTED_FROM))))

    @property
    def words(self) -> list[str]:
        """Every row's key, in order."""
        with self.snapshot():
            return [key for rows in self.row_blocks() for key in self.keys_at(rows)]

    def lookup(self, words: Sequence[str]) -> Rows:
        """The row of each word, by the first of its `spellings` that is a key, or -1."""
        rows = np.array(self.find(words), np.int64)
        tries = [(index, key) for index in np.flatnonzero(rows < 0).tolist() for key in spellings(words[index])]
        if tries:
            for (index, _), row in zip(tries, self.find([key for _, key in tries])):
                if rows[index] < 0:
                    rows[index] = row
        return rows

    def vectors(self, words: Sequence[str]) -> Floats:
        """The words' vectors as they were given, one a row."""
        words = [words] if isinstance(words, str) else list(words)
        with self.snapshot():
            rows = self.lookup(words)
            if (rows < 0).any():
                raise self.unknown([word for word, row in zip(words, rows) if row < 0])
            return self.vectors_at(rows)

    def unknown(self, words: Sequence[str]) -> UnknownWordError:
        """The error for words that have no row, with suggestions."""
        vocabulary = self.vocabulary()
        hints = [
            f'for "{word}", did you mean {" or ".join(close)}?'
            for word in words[:_SUGGESTED_FOR]
            if (close := closest(word, vocabulary))
        ]
        noun = "word" if len(words) == 1 else "words"
        error = UnknownWordError(f"unknown {noun} {quoted(words, most=100)} in {self.name}", *hints, self._way_out)
        error.words = words
        return error

    def __contains__(self, word: str) -> bool:
        with self.snapshot():
            return bool(self.lookup([word])[0] >= 0)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


def spread_rows(store: Store, most: int) -> Rows:
    """Evenly spaced, from the first to the last."""
    return store.rows_at(np.linspace(0, len(store) - 1, min(len(store), most)).astype(np.int64))


def spellings(word: str) -> list[str]:
    """Other keys that the word may be under, likeliest first."""
    forms = [word]
    if not word.isascii():
        forms += [unicodedata.normalize(form, word) for form in ("NFC", "NFD", "NFKC")]
        forms.append(forms[1].replace("’", "'"))
    forms += [recase(form) for recase in (str.lower, str.casefold, str.title, str.upper) for form in forms]
    if " " in word:
        forms += [form.replace(" ", joint) for joint in "_-" for form in forms]
    return list(dict.fromkeys(forms))[1:]


def fold(word: str) -> str:
    """What all the letter cases and Unicode forms of a word have in common."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold()
