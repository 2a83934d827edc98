"""A query language for sets of words, as subspaces of their embeddings."""

from importlib import import_module

# `typing` takes longer to import than everything else that runs before the command can handle Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from setlang import stores
    from setlang.documents.model import Encoder
    from setlang.errors import SetlangError, SetlangWarning
    from setlang.evaluator import Evaluator
    from setlang.language.sets import WordSet
    from setlang.language.vectors import Vector
    from setlang.results.values import Ranking, Table
    from setlang.training.feeds import train

__version__ = "0.2.0"
__all__ = [
    "Encoder",
    "Evaluator",
    "Ranking",
    "SetlangError",
    "SetlangWarning",
    "Table",
    "Vector",
    "WordSet",
    "stores",
    "train",
]
_HOMES = {
    "Encoder": "documents.model",
    "Evaluator": "evaluator",
    "Ranking": "results.values",
    "SetlangError": "errors",
    "SetlangWarning": "errors",
    "Table": "results.values",
    "Vector": "language.vectors",
    "WordSet": "language.sets",
    "train": "training.feeds",
}


def __getattr__(name: str) -> object:
    """Each name is imported when it is first used."""
    if name in ("errors", "limits", "stores"):
        return import_module(f"setlang.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'setlang' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"setlang.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def load_ipython_extension(ipython: object) -> None:
    """What `%load_ext setlang` runs."""
    from setlang.shell.notebook import install

    install(ipython)
