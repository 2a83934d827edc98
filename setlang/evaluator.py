"""The Python interface."""

import functools
import inspect
import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from setlang import stores
from setlang.documents.encoders import encoder_from
from setlang.errors import KindError, SetlangError, UnknownNameError, did_you_mean
from setlang.files.paths import user_path
from setlang.language.builtins import BUILTINS
from setlang.language.coercion import adopt
from setlang.language.functions import PythonFunction
from setlang.language.interpreter import Interpreter, Listener
from setlang.language.operators import is_number
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.values import named

HostFunction = TypeVar("HostFunction", bound=Callable[..., Any])


class Evaluator:
    """Runs setlang over one table of vectors, and keeps the names that it defines.

    `vectors` is anything that `setlang.stores.open` takes; by default, the starter vectors.
    `encoder` is a model's name or folder, an `Encoder`, word vectors, or a function. Source text reaches
    files and the network only if `io` is true. Shards are searched on the Dask `client`.
    One `eval`, `run_file` or `call` may take `timeout` seconds.
    """

    def __init__(
        self,
        vectors: Any = None,
        *,
        encoder: Any = None,
        io: bool = False,
        client: Any = None,
        timeout: float | None = None,
    ) -> None:
        if timeout is not None and not (is_number(timeout) and timeout > 0):
            raise KindError(f"timeout must be a number of seconds above 0, not {timeout!r:.40}")
        encoder = None if encoder is None else encoder_from(encoder)
        self.session = Session(BUILTINS, io=io, encoder=encoder, client=client, timeout=timeout or math.inf)
        if vectors is not None:
            self.session.use(stores.open(vectors, client=client))

    @property
    def store(self) -> stores.Store:
        """The vectors in use."""
        return self.session.store

    def eval(self, source: str, params: Mapping[str, Any] | None = None) -> Any:
        """Run source text, and give its last statement's value. `params` binds each `$name`."""
        if not isinstance(source, str):
            raise KindError(f"eval takes source text, not {type(source).__name__}", "for a file, use run_file")
        return self.interpreter(params).run(source)

    def run_file(self, path: str | os.PathLike[str], params: Mapping[str, Any] | None = None) -> Any:
        """Run a script, and give its last statement's value."""
        return self.interpreter(params).run_file(user_path(path))

    def interpreter(self, params: Mapping[str, Any] | None = None, listener: Listener | None = None) -> Interpreter:
        """For shells, which show each statement's value as it comes."""
        if params is not None and not hasattr(params, "items"):
            raise KindError(f"params must map names to values, not be a {type(params).__name__}")
        return Interpreter(
            self.session,
            {name: self._parameter(name, value) for name, value in ({} if params is None else params).items()},
            listener,
        )

    def _parameter(self, name: str, value: Any) -> Any:
        adopted = adopt(value, self.session)
        return adopted if getattr(adopted, "name", None) else named(adopted, name)

    def call(self, function: str, /, *arguments: Any, **keywords: Any) -> Any:
        """Call a builtin with Python values, as in `ev.call("weat", X, Y, A, B)`."""
        if function not in BUILTINS:
            raise UnknownNameError(f"unknown function {function}", did_you_mean(function, BUILTINS))
        values = {name: adopt(value, self.session) for name, value in keywords.items()}
        with self.session.running():
            return BUILTINS[function](self.session, *(adopt(value, self.session) for value in arguments), **values)

    def set(self, words: Iterable[str]) -> WordSet:
        """The set of the words. Unknown ones are skipped with a warning."""
        made: WordSet = self.call("span", list(words) if isinstance(words, Mapping) else words)
        return made

    def similarity(self, a: str | Iterable[str], b: str | Iterable[str], **options: Any) -> Any:
        """The similarity of two texts, or pairwise of two lists, as the builtin gives it."""
        return self.call("similarity", a, b, **options)

    def register(self, function: HostFunction, name: str | None = None) -> HostFunction:
        """Let source text call a Python function. Its annotations check the arguments. Works as a decorator."""

        @functools.wraps(function)
        def guarded(**arguments: Any) -> Any:
            try:
                bound = signature.bind_partial()
                bound.arguments.update(arguments)
                return adopt(function(*bound.args, **bound.kwargs), self.session)
            except SetlangError:
                raise
            except Exception as error:
                raise SetlangError(f"{record.name} failed: {type(error).__name__}: {error}") from error

        record = PythonFunction(guarded, name or getattr(function, "__name__", type(function).__name__ + " object"))
        try:
            signature, usage = inspect.signature(function), record.usage
        except (ValueError, TypeError, NameError) as error:
            raise SetlangError(f"cannot read the signature of {record.name}: {error}") from error
        if not record.name.isidentifier():
            raise SetlangError(f"{usage} has no name that source text could call", 'pass name="..."')
        self.session.functions[record.name] = record
        return function

    def __getitem__(self, name: str) -> Any:
        if name not in self.session.names:
            raise UnknownNameError(f"unknown name {name}", did_you_mean(str(name), self.session.names))
        return self.session.names[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.session.names[name] = named(adopt(value, self.session), name)

    def __contains__(self, name: str) -> bool:
        return name in self.session.names
