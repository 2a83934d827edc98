"""From words to vectors: looks word lists up once, and makes vectors for text that has no key."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from setlang import deadline
from setlang.algebra.arrays import Floats, Rows, unit_rows
from setlang.errors import Place, UnknownWordError, counted, quoted, warn
from setlang.parallel import slices
from setlang.plans.plan import Plan, Words, word_lists
from setlang.stores.protocol import Store
from setlang.stores.starter import frequent_words
from setlang.stores.text_keys import holds_texts
from setlang.texts.wildcards import WordIndex, is_wildcard

# A longer text is a sentence, whose mean says little.
_LONGEST_PHRASE = 6
_MOST_EMBEDDED = 10
_VALUES_IN_BLOCK = 4_000_000

Embed = Callable[[Sequence[str]], Floats]


class Members(NamedTuple):
    """The known words of a list. A row of -1 marks one whose vector has to be made."""

    words: Sequence[str]
    rows: Rows


class Vocabulary:
    def __init__(self, store: Store, embed: Embed | None) -> None:
        self.store, self._embed = store, embed
        self._found: WeakKeyDictionary[Words, Members] = WeakKeyDictionary()

    @property
    def has_encoder(self) -> bool:
        return self._embed is not None

    @property
    def key_index(self) -> WordIndex:
        return self.store.derived(_key_index)

    def find(
        self,
        words: Sequence[str],
        skippable: frozenset[str] | bool = False,
        place: Place | None = None,
        *,
        keys_only: bool = False,
    ) -> Members:
        """Unknown words are one error, unless they are all `skippable` and some word is known.

        A wildcard stands for all the words that it matches, unless exactly one vector is needed for each word.
        """
        members, unknown = self._known(words, with_wildcards=skippable is not False, with_made=not keys_only)
        if not unknown:
            return members
        if isinstance(skippable, bool):
            skippable = frozenset(unknown if skippable else ())
        needed = [word for word in unknown if word not in skippable]
        if needed or not members.words:
            raise self._unknown(needed or unknown)
        warn(
            f"skipped {counted(len(unknown), 'word')} not in {self.store.name}: {quoted(unknown, most=50)}",
            "a set keeps them for score and save" if isinstance(words, tuple) else "",
            place=place,
        )
        return members

    def _known(
        self, words: Sequence[str], *, with_wildcards: bool, with_made: bool = True
    ) -> tuple[Members, list[str]]:
        """The members, and the words that are unknown."""
        # An encoder's words for a wildcard have to be made.
        with_wildcards &= with_made or self._embed is None
        rows = self.store.lookup(words)
        missing = np.flatnonzero(rows < 0).tolist()
        if with_made and missing:
            missing = list(compress(missing, ~self._can_make([words[at] for at in missing], with_wildcards)))
        if not missing:
            return Members(words, rows), []
        stand_ins = {words[at]: self.matches_of(words[at]) if with_wildcards else [] for at in missing}
        known = [match for word in words for match in stand_ins.get(word, (word,))]
        if any(stand_ins.values()):
            known = list(dict.fromkeys(known))
        return Members(known, self.store.lookup(known)), [word for word, found in stand_ins.items() if not found]

    def _can_make(self, words: list[str], with_wildcards: bool) -> NDArray[np.bool_]:
        if self._embed is not None:
            return np.array([bool(word.strip()) and not (with_wildcards and self.matches_of(word)) for word in words])
        parts = slices(len(words), 1 + _VALUES_IN_BLOCK // self.store.dim)
        return np.concatenate([self._composed(words[part]).any(axis=1).reshape(-1) for part in parts])

    def _composed(self, texts: Sequence[str]) -> Floats:
        """The mean of each text's words, as a row has them or else from their letters. Zero if that cannot be had."""
        composed = np.zeros((len(texts), self.store.dim))
        phrases = [text.split() if text.count(" ") < _LONGEST_PHRASE and "*" not in text else [] for text in texts]
        words = [word for phrase in phrases for word in phrase]
        rows, vectors = self.store.lookup(words), np.zeros((len(words), self.store.dim))
        vectors[rows >= 0] = self.store.vectors_at(rows[rows >= 0])
        if (spelt := self.store.subword_vectors(list(compress(words, rows < 0)))) is not None:
            vectors[rows < 0] = spelt
        for vector, parts in zip(composed, np.split(vectors, np.cumsum([len(phrase) for phrase in phrases]))):
            if len(parts) and parts.any(axis=1).all():
                vector[:] = parts[0] if len(parts) == 1 else unit_rows(parts).mean(axis=0)
        return composed

    def notes_on(self, members: Members) -> list[str]:
        """Which words have no vectors of their own, and what stands in. With an encoder, that goes without saying."""
        made = [] if self._embed else list(compress(members.words, members.rows < 0))
        ways = {
            "the mean of the words": [text for text in made if " " in text],
            "a vector from the letters": [text for text in made if " " not in text],
        }
        return [
            f"there is no vector for {quoted(texts, most=5)}, so {way} stands in"
            for way, texts in ways.items()
            if texts
        ]

    def points(self, lists: Iterable[Words]) -> Floats:
        """The unit vectors that some lists hold besides their words."""
        found = [listed.points for listed in lists if listed.points]
        for points in found:
            points.check(self.store)
        return np.concatenate([np.empty((0, self.store.dim)), *(points.units for points in found)])

    def matches_of(self, word: str) -> list[str]:
        """The keys that a wildcard stands for or, since an encoder has none, its commonest English words."""
        if not is_wildcard(word) or word in self.store:
            return []
        if self._embed is not None:
            return [frequent_words()[place] for place in sorted(_english_index().places(word))[:_MOST_EMBEDDED]]
        index = self.key_index
        return [index.words[place] for place in index.places(word)]

    def _unknown(self, words: list[str]) -> UnknownWordError:
        error = self.store.unknown(words)
        if self.has_encoder:
            error.hints[-1] = 'documents are known by their texts; for ids or paths, write where("id", [...])'
        elif holds_texts(self.store):
            error.hints[-1] = "its rows are texts, so name the model that embedded them with --encoder or encoder="
        elif any(word[:1] in "'‘“" for word in words if word):
            error.hints.append('a word needs no quotes in braces, and a phrase takes straight double ones: "new york"')
        elif any("," in word for word in words):
            error.hints.append("to pass several words, give a list, or repeat --param")
        return error

    def check(self, listed: Words, place: Place | None = None) -> Members:
        """Look a list up afresh, as it is defined, so that any complaint comes then."""
        members = self._found[listed] = self.find(listed.words, listed.skippable, place)
        return members

    def admit(self, lists: Iterable[Words]) -> None:
        """Look lists up without complaint, for work in which a word needs no vector."""
        for listed in lists:
            if listed not in self._found and listed.skippable.issuperset(listed.words):
                self._found[listed] = self._known(listed.words, with_wildcards=True)[0]

    def members(self, lists: Iterable[Words]) -> Members:
        """The distinct known words of some lists."""
        return joined([self._found.get(listed) or self.check(listed) for listed in lists])

    def seeds(self, plan: Plan) -> Members:
        return self.members(listed for listed, _ in word_lists(plan))

    def keys(self, members: Members) -> list[str]:
        """The words as the store spells them."""
        stored = iter(self.store.keys_at(members.rows[members.rows >= 0]))
        return [word if row < 0 else next(stored) for word, row in zip(members.words, members.rows.tolist())]

    def vectors(self, members: Members) -> Floats:
        """One for each word, as it is stored."""
        stored = members.rows >= 0
        if stored.all():
            return self.store.vectors_at(members.rows)
        known = self.store.vectors_at(members.rows[stored])
        vectors = np.empty((len(stored), self.store.dim), np.promote_types(known.dtype, np.float32))
        vectors[stored] = known
        vectors[~stored] = (self._embed or self._composed)(list(compress(members.words, ~stored)))
        return vectors

    def units(self, members: Members) -> Floats:
        return unit_rows(self.vectors(members))

    def measured(self, members: Members, measure: Callable[[Floats], Floats]) -> Floats:
        """A number for each word from its vector, a block at a time so that any list fits in memory."""
        numbers: list[Floats] = [np.empty(0)]
        for part in slices(len(members.words), 1 + _VALUES_IN_BLOCK // self.store.dim):
            deadline.check()
            numbers.append(measure(self.vectors(Members(members.words[part], members.rows[part]))))
        return np.concatenate(numbers)


@cache
def _english_index() -> WordIndex:
    return WordIndex(frequent_words())


def _key_index(store: Store) -> WordIndex:
    return WordIndex(store.words)


def joined(lists: Sequence[Members]) -> Members:
    """The words of all the lists, each once."""
    if len(lists) == 1:
        return lists[0]
    rows = {word: row for members in lists for word, row in zip(members.words, members.rows.tolist())}
    return Members(list(rows), np.array(list(rows.values()), np.int64))


def distinct(members: Members) -> Members:
    """Without the words that share a row with an earlier one."""
    firsts: dict[str | int, int] = {}
    for place, (word, row) in enumerate(zip(members.words, members.rows.tolist())):
        firsts.setdefault(word if row < 0 else row, place)
    places = list(firsts.values())
    return Members([members.words[place] for place in places], members.rows[places])
