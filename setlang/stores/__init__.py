"""Tables of vectors: the `Store` protocol, the native format, readers and backends."""

from importlib import import_module
from typing import Any

from setlang.stores.arrays import from_array
from setlang.stores.opening import open
from setlang.stores.protocol import Store

__all__ = ["Store", "from_array", "open"]


def __getattr__(name: str) -> Any:
    """`from_texts` is offered here, though it belongs to a layer that stands on this one."""
    if name != "from_texts":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("setlang.documents.embedding").from_texts
