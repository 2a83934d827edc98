"""The state that statements share: names, functions and the vectors in use."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, NoReturn, Protocol
from weakref import WeakKeyDictionary

from setlang import deadline, stores
from setlang.algebra.arrays import Floats
from setlang.documents.common_words import common_words_of
from setlang.documents.phrases import PhraseVectors
from setlang.documents.text_encoder import TextEncoder
from setlang.engine.executor import Executor
from setlang.errors import KindError
from setlang.files.guard import Inputs
from setlang.plans.plan import Plan
from setlang.stores import Store
from setlang.stores.spaces import Space
from setlang.stores.starter import StarterStore
from setlang.stores.text_keys import holds_texts

# The executor of each session that is reading another store than its own.
_borrowed: ContextVar[Mapping["Session", Executor]] = ContextVar("borrowed", default=MappingProxyType({}))


def _executors(store: Store) -> WeakKeyDictionary["Session", Executor]:
    """They are kept with the store, so that they last no longer than it does."""
    return WeakKeyDictionary()


class HasSpace(Protocol):
    @property
    def values(self) -> Floats: ...

    @property
    def space(self) -> Space | None: ...


class Session:
    def __init__(
        self,
        builtins: Mapping[str, Callable[..., Any]],
        *,
        io: bool,
        encoder: TextEncoder | None,
        client: Any,
        timeout: float,
    ) -> None:
        self.builtins, self.io, self.client, self._encoder = builtins, io, client, encoder
        self._timeout = timeout
        self.inputs = Inputs("choose another name, or pass replace=true to save")
        self.names: dict[str, Any] = {}
        # Those that the host registered or the source defined. They hide builtins of the same name.
        self.functions: dict[str, Any] = {}
        # Each string that has been used as a path, so that a saved script can pin it down.
        self.paths: set[str] = set()

    def __reduce__(self) -> NoReturn:
        raise KindError(
            "sets and evaluators hold their vectors open, so they cannot be pickled", "keep a set's words or its source"
        )

    @cached_property
    def _in_use(self) -> Executor:
        # Left until it is needed, so that a script which begins with `use` never loads the starter vectors.
        return self._executor_for(stores.open())

    @property
    def _executor(self) -> Executor:
        return _borrowed.get().get(self) or self._in_use

    def open(self, source: Any, **options: object) -> Store:
        return stores.open(source, client=self.client, **options)

    @contextmanager
    def using(self, store: Store | None) -> Iterator[None]:
        """Read another store for a while, in this thread alone."""
        if store is None:
            yield
            return
        executors = store.derived(_executors)
        if self not in executors:
            executors[self] = self._executor_for(store)
        self.inputs.read.update(map(Path, store.files))
        previous = _borrowed.set({**_borrowed.get(), self: executors[self]})
        try:
            yield
        finally:
            _borrowed.reset(previous)

    def use(self, store: Store) -> None:
        self._in_use = self._executor_for(store)
        self.inputs.vectors = [Path(file) for file in store.files]
        self.inputs.read.update(self.inputs.vectors)

    @contextmanager
    def running(self) -> Iterator[None]:
        """One run of source text, or one call: it has the evaluator's time, and cannot destroy what that has read."""
        with deadline.within(self._timeout), self.inputs.guarded():
            yield

    @property
    def store(self) -> Store:
        return self._executor.store

    @property
    def encoder(self) -> TextEncoder | None:
        """What reads whole texts, if anything: the host's choice, or else whatever made the store."""
        embed = self._executor.embed
        return self._encoder or (embed.encoder if isinstance(embed, PhraseVectors) else None)

    def _executor_for(self, store: Store) -> Executor:
        chosen = self._encoder
        is_of_words = store.traits.encoder is None and (
            chosen is None or isinstance(store, StarterStore) or (chosen.dim != store.dim and not holds_texts(store))
        )
        return Executor(store, None if is_of_words else PhraseVectors(store, chosen))

    @contextmanager
    def reading(self) -> Iterator[Executor]:
        """The executor, over rows that hold still until the block ends."""
        executor = self._executor
        with executor.snapshot():
            yield executor

    @contextmanager
    def reading_texts(self, *vectors: HasSpace, as_words: bool = False) -> Iterator[Executor]:
        """The executor for whole texts: an encoder's if there is one, unless the job is `as_words`.

        Vectors that are from a store of words keep the job in that store.
        """
        executor, encoder = self._executor, self._encoder
        if as_words and executor.embed is not None:
            executor = Executor(stores.open() if self.store.traits.encoder else self.store, None)
        elif encoder is not None and executor.embed is None and not as_words:
            own = common_words_of(encoder)
            if all(len(one.values) == own.dim and (one.space or own.space).matches(own.space) for one in vectors):
                executor = Executor(own, PhraseVectors(own, encoder))
        with executor.snapshot():
            yield executor

    @property
    def embeds_texts_alone(self) -> bool:
        """Whether there is an encoder for texts, beside vectors that are not its own."""
        return self._encoder is not None and self._executor.embed is None

    @property
    def callables(self) -> dict[str, Any]:
        """Every function that source text can call now."""
        return {**self.builtins, **self.functions}

    def plan_names(self) -> dict[Plan, str]:
        """The first name of each named set."""
        return {
            value.plan: name
            for name, value in reversed(list(self.names.items()))
            if hasattr(value, "plan") and name != "_"
        }
