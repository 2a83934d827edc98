"""Keeps a model's costly results on disk."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError
from setlang.files.paths import digest
from setlang.files.writing import atomic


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
