"""A function's record. Argument checks, help, completion and the reference all derive from it."""

import inspect
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import numpy as np

from setlang.errors import KindError, SetlangError, did_you_mean, quoted
from setlang.language.coercion import as_words
from setlang.language.operators import is_number, set_hint
from setlang.language.paths import Locator, StoreSource
from setlang.language.session import Session
from setlang.language.values import kind_named, kind_of
from setlang.language.vectors import Vector
from setlang.results.display import value_text
from setlang.stores import Store

Declared = TypeVar("Declared", bound=Callable[..., Any])
REQUIRED = inspect.Parameter.empty
_UNFIT = object()
_LISTS = (list, tuple, set, Sequence, Iterable)
_HOST_KINDS: dict[Any, str] = {
    Path: "a path",
    StoreSource: "a path, a name or a URL",
    np.ndarray: "a vector",
    Any: "anything",
}


class Range(NamedTuple):
    low: float
    high: float = float("inf")


Count = Annotated[int, Range(0)]


class Formal(NamedTuple):
    name: str
    default: Any = REQUIRED
    annotation: Any = Any

    def __str__(self) -> str:
        if self.default is REQUIRED:
            return self.name
        return f"{self.name}={'' if self.default is None else value_text(self.default)}"


_VECTORS = Formal("vectors", None, Store | None)


class Function:
    name: str
    formals: Sequence[Formal]
    description = ""
    example = ""

    @property
    def usage(self) -> str:
        return f"{self.name}({', '.join(map(str, self.formals))})"

    def bind(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The given arguments by name. The values can be anything, so that a call can be checked before it is run."""
        names = [formal.name for formal in self.formals]
        if len(arguments) > len(names):
            hint = "several words go in braces: {a, b}" if len(names) else ""
            raise SetlangError(
                f"{self.name} takes at most {len(names)}, but got {len(arguments)} arguments",
                f"write {self.usage}",
                hint,
            )
        given = dict(zip(names, arguments))
        for name in keywords:
            if name not in names:
                raise SetlangError(
                    f"{self.name} has no argument {name}",
                    did_you_mean(name, names) or f"write {self.usage}",
                    argument=name,
                )
            if name in given:
                raise SetlangError(f"{name} is given twice", argument=name)
        given.update(keywords)
        for formal in self.formals:
            if formal.default is REQUIRED and formal.name not in given:
                raise SetlangError(f"{self.name} is missing its argument {formal.name}", f"write {self.usage}")
        return given


class PythonFunction(Function):
    """A builtin, or a function of the host's. Its annotations say what it accepts."""

    def __init__(
        self, function: Callable[..., Any], name: str | None = None, example: str = "", *, reads: str | None = None
    ) -> None:
        """`reads` names the argument whose store is in use while it runs. If that is `vectors`, it is added."""
        self._function, self.name, self.example, self.reads = function, name or function.__name__, example, reads

    @cached_property
    def _parameters(self) -> list[Formal]:
        parameters = inspect.signature(self._function, eval_str=True).parameters.values()
        if any(one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD) for one in parameters):
            raise SetlangError(f"{self.name} cannot take *args or **kwargs")
        return [
            Formal(one.name, one.default, Any if one.annotation is REQUIRED else one.annotation) for one in parameters
        ]

    @cached_property
    def formals(self) -> Sequence[Formal]:  # type: ignore[override]
        own = [formal for formal in self._parameters if formal.annotation is not Session]
        return [*own, _VECTORS] if self.reads == _VECTORS.name else own

    @cached_property
    def description(self) -> str:  # type: ignore[override]
        return inspect.getdoc(self._function) or ""

    def __call__(self, session: Session, /, *arguments: Any, **keywords: Any) -> Any:
        return self.run(session, self.bind(arguments, keywords), Locator())

    def run(self, session: Session, given: Mapping[str, Any], locator: Locator) -> Any:
        with session.using(self.store_for(given)):
            return self._function(**self._converted(session, given, locator))

    def store_for(self, given: Mapping[str, Any]) -> Store | None:
        """The store that its words are read in, if one is given."""
        store = given.get(self.reads or "")
        if store is not None and not isinstance(store, Store):
            raise self._unfit(str(self.reads), store, Store)
        return store

    def _converted(self, session: Session, given: Mapping[str, Any], locator: Locator) -> dict[str, Any]:
        values = {}
        for name, default, annotation in self._parameters:
            if annotation is Session or name not in given:
                values[name] = session if annotation is Session else default
            elif (value := _convert(given[name], annotation, locator)) is not _UNFIT:
                values[name] = value
            else:
                raise self._unfit(name, given[name], annotation)
        return values

    def _unfit(self, name: str, value: Any, annotation: Any) -> KindError:
        wanted = describe(annotation)
        got = value_text(value)[:60] if is_number(value) or isinstance(value, str) else kind_of(value)
        if isinstance(value, list) and "list" in wanted:
            got = f"a list with {' and '.join(sorted({kind_of(item) for item in value}))} in it"
        hint = set_hint(value) if "a set" in wanted else ""
        if annotation is Store:
            hint = 'open("vectors.txt") gives one; in Python, so does setlang.stores.open'
        if typing.get_origin(annotation) is Literal:
            hint = did_you_mean(str(value), typing.get_args(annotation))
        return KindError(f"{name} of {self.name} must be {wanted}, not {got}", hint, argument=name)


def alternatives(annotation: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return typing.get_args(annotation) if is_union else (annotation,)


def _convert(value: Any, annotation: Any, locator: Locator) -> Any:
    for option in alternatives(annotation):
        origin, details = typing.get_origin(option) or option, typing.get_args(option)
        if origin is Annotated:
            converted = _convert(value, details[0], locator)
            bounds = details[1] if isinstance(details[1], Range) else None
            if converted is not _UNFIT and (bounds is None or bounds.low <= converted <= bounds.high):
                return converted
        elif origin is Literal:
            if isinstance(value, str | int) and value in details:
                return value
        elif origin in _LISTS:
            if (items := _convert_list(value, details[0] if details else Any, locator)) is not _UNFIT:
                return origin(items) if origin in (tuple, set) else items
        elif origin is int or origin is float:
            if is_number(value) and origin(value) == value:
                return origin(value)
        elif origin is Path:
            if isinstance(value, str):
                return locator.path(value)
        elif origin is StoreSource:
            if isinstance(value, str):
                return locator.source(value)
        elif origin is np.ndarray and isinstance(value, Vector):
            return np.array(value)
        elif origin is Any or not isinstance(origin, type) or isinstance(value, origin):
            return value
    return _UNFIT


def _convert_list(value: Any, item: Any, locator: Locator) -> Any:
    if item is str:
        return _UNFIT if (words := as_words(value)) is None else words
    if not isinstance(value, list):
        return _UNFIT
    items = [_convert(one, item, locator) for one in value]
    return _UNFIT if any(one is _UNFIT for one in items) else items


def describe(annotation: Any) -> str:
    """What an annotation accepts, in the language's own terms."""
    phrases = []
    for option in alternatives(annotation):
        origin, details = typing.get_origin(option) or option, typing.get_args(option)
        if origin is Annotated and isinstance(bounds := details[1], Range):
            extent = (
                f"{bounds.low:g} or more"
                if bounds.high == float("inf")
                else f"from {bounds.low:g} to {bounds.high:,.0f}"
            )
            phrases.append(f"{describe(details[0])}, {extent}")
        elif origin is Literal:
            phrases.append(f"one of {quoted([str(choice) for choice in details])}")
        elif origin in _LISTS and details:
            items = [f"{describe(item).removeprefix('a ')}s" for item in alternatives(details[0])]
            phrases.append(f"a list of {'words' if details[0] is str else ' or '.join(items)}")
        elif origin is not type(None):
            phrases.append(
                _HOST_KINDS.get(origin) or (kind_named(origin) if isinstance(origin, type) else f"a {origin}")
            )
    return " or ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


BUILTINS: dict[str, PythonFunction] = {}


def builtin(example: str, *, reads: str | None = _VECTORS.name) -> Callable[[Declared], Declared]:
    """Declare a builtin. Its docstring is its help, and the example must run on the starter vectors."""

    def declare(function: Declared) -> Declared:
        BUILTINS[function.__name__] = PythonFunction(function, example=example, reads=reads)
        return function

    return declare
