"""A query language for sets of words, as subspaces of their embeddings."""

from setlang import stores
from setlang.documents.encoder import Encoder
from setlang.errors import SetlangError, SetlangWarning
from setlang.evaluator import Evaluator
from setlang.language.sets import WordSet
from setlang.language.vectors import Vector
from setlang.results.values import Ranking, Table

__version__ = "0.1.0"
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
]


def load_ipython_extension(ipython: object) -> None:
    """What `%load_ext setlang` runs."""
    from setlang.shell.notebook import install

    install(ipython)
