"""Checks for the optional dependencies."""

from importlib.util import find_spec

from setlang.errors import SetlangError

_MODULES = {
    "plot": ["matplotlib"],
    "transformers": ["torch", "transformers", "sentence_transformers"],
    "postgres": ["psycopg"],
    "dask": ["distributed"],
    "train": ["gensim"],
}


def install_hint(extra: str) -> str:
    return f'in your clone of setlang, run: pip install ".[{extra}]"'


def require(extra: str, otherwise: str = "") -> None:
    """Fail with the install command unless the extra is installed. `otherwise` is a way to do without it."""
    if missing := [module for module in _MODULES[extra] if find_spec(module) is None]:
        raise SetlangError(
            f"this needs the {extra} extra, and {missing[0]} is not installed",
            install_hint(extra),
            otherwise,
        )
