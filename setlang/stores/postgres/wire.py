"""Values as PostgreSQL and pgvector send and take them."""

from collections.abc import Sequence

import numpy as np

from setlang.algebra.arrays import Floats


def encode(vectors: Floats) -> list[bytes]:
    """pgvector's binary form: the dimension in two bytes, two unused, then big-endian float32."""
    header = vectors.shape[1].to_bytes(2, "big") + bytes(2)
    return [header + vector.tobytes() for vector in vectors.astype(">f4")]


def decode(cells: Sequence[bytes], dim: int) -> Floats:
    return np.frombuffer(b"".join(cells), ">f4").reshape(len(cells), dim + 1)[:, 1:]


def as_text(vector: Floats) -> str:
    return str(vector.astype(np.float32).tolist())


def integers(values: Sequence[int]) -> str:
    """An array literal: far quicker to send than a list that the driver adapts item by item."""
    return "{" + ",".join(map(str, values)) + "}"


def is_storable(text: str) -> bool:
    return "\0" not in text and text.encode(errors="replace").decode() == text
