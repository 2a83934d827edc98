"""Tables of vectors: the `Store` protocol, the native format, readers and backends."""

from setlang.stores.arrays import from_array
from setlang.stores.opening import open
from setlang.stores.protocol import Store

__all__ = ["Store", "from_array", "open"]
