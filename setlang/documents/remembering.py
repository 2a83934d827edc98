"""Keeps a model's costly results on disk."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError
from setlang.files.paths import cache_folder, digest
from setlang.files.writing import atomic

_PHRASES_ON_DISK = 20_000


def remembered_array(folder: Path, identity: object, compute: Callable[[], Floats]) -> Floats:
    """`identity` holds all that the array depends on. A folder that cannot be written only costs time."""
    path = folder / f"{digest(identity)}.npy"
    with suppress(OSError, ValueError, EOFError):
        saved: Floats = np.load(path)
        return saved
    array = compute()
    with suppress(OSError, SetlangError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with atomic(path) as stream:
            np.save(stream, array)
    return array


def _database() -> sqlite3.Connection:
    folder = cache_folder() / "phrases"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    connection = sqlite3.connect(folder / "vectors.sqlite", timeout=1)
    connection.execute("CREATE TABLE IF NOT EXISTS vectors (name TEXT PRIMARY KEY, vector BLOB)")
    return connection


def recalled_vectors(names: dict[str, str], dim: int) -> dict[str, Floats]:
    """Those of the phrases that have been remembered under their names."""
    found: dict[str, Floats] = {}
    with suppress(OSError, sqlite3.Error, ValueError), closing(_database()) as database:
        for phrase, name in names.items():
            for (vector,) in database.execute("SELECT vector FROM vectors WHERE name = ?", [name]):
                found[phrase] = np.frombuffer(vector, np.float32).reshape(dim)
    return found


def remember_vectors(vectors: dict[str, Floats]) -> None:
    with suppress(OSError, sqlite3.Error), closing(_database()) as database, database:
        rows = [(name, vector.tobytes()) for name, vector in vectors.items()]
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [_PHRASES_ON_DISK])
