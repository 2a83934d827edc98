"""fastText's own .bin models, which gensim reads, and the vectors that they give to any word from its letters."""

import re
import shutil
import struct
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError, StoreError
from setlang.extras import install_hint
from setlang.files.paths import stamp
from setlang.formats.batch import Batch
from setlang.formats.entries import DOWNLOAD_AGAIN, Entry

MAGIC = b"\xba\x16\x4f\x2f"
# The magic and version; twelve settings and a float; and the numbers of entries, words and labels.
_HEADER = struct.Struct("<2i12id3i")
_MATRIX_HEADER = struct.Struct("<?2q")
_USE_VEC = "use its .vec file"


class Subwords(NamedTuple):
    """A vector for each hash of a run of letters."""

    buckets: Floats
    shortest: int
    longest: int
    # The file that the buckets are mapped from, and its stamp then.
    source: tuple[Path, list[int]] | None = None

    def vectors(self, words: Sequence[str]) -> Floats:
        """Zero for a word that is too short to have any run."""
        from gensim.models.fasttext import ft_ngram_hashes

        if self.source and self.source[0].exists() and stamp(self.source[0]) != self.source[1]:
            raise StoreError(f"{self.source[0]} was overwritten while it was open", "open it again")
        vectors = np.zeros((len(words), self.buckets.shape[1]), np.float32)
        for vector, word in zip(vectors, words):
            spelling = word.encode(errors="replace").decode()
            if hashes := ft_ngram_hashes(spelling, self.shortest, self.longest, len(self.buckets)):
                vector[:] = self.buckets[hashes].mean(axis=0)
        return vectors


def read(entry: Entry) -> Iterator[Batch]:
    entry.context.options.allow(f"the fastText model {entry.label}")
    if find_spec("gensim") is None:
        raise SetlangError(f"{entry.label} is a fastText model, which needs gensim", _USE_VEC, install_hint("train"))
    from gensim.models.fasttext import load_facebook_vectors

    try:
        with _unpacked(entry) as path:
            model = load_facebook_vectors(str(path))
    except (EOFError, ValueError, AssertionError, NotImplementedError, struct.error, KeyError, OverflowError) as error:
        reason = re.sub(r"\s+", " ", str(error))[:100]
        raise SetlangError(
            f"cannot read the fastText model {entry.label}: {reason}", _USE_VEC, DOWNLOAD_AGAIN
        ) from error
    if entry.packed or not _is_plain(Path(entry.path)):
        entry.context.remarks.add("left out its vectors for unknown words, which need the file unpacked")
    yield Batch(model.index_to_key, model.vectors)


@contextmanager
def _unpacked(entry: Entry) -> Iterator[Path]:
    """gensim would read a compressed file's bytes as the numbers. It goes by the name, so the copy has no suffix."""
    if not entry.packed and _is_plain(Path(entry.path)) and entry.path.suffix == entry.suffix:
        with entry.open():
            yield Path(entry.path).absolute()
        return
    with entry.open() as stream, tempfile.TemporaryDirectory() as folder:
        with Path(folder, "model").open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield Path(folder, "model")


def _is_plain(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(MAGIC)) == MAGIC


def subwords_of(path: Path) -> Subwords | None:
    """Mapped from the file, since gensim takes minutes to load a large one. None if it is no such model."""
    if not path.is_file() or not _is_plain(path) or find_spec("gensim") is None:
        return None
    with path.open("rb") as stream:
        fields = _HEADER.unpack(stream.read(_HEADER.size))
    dim, buckets, shortest, longest, words = (fields[place] for place in (2, 10, 11, 12, 16))
    if not buckets or not longest:
        return None
    # The file ends with the words' and the buckets' input vectors, and then the words' output vectors.
    start = path.stat().st_size - 4 * dim * (words + buckets) - _MATRIX_HEADER.size
    return Subwords(
        np.memmap(path, "<f4", "r", start, (buckets, dim)), shortest, longest, (path.absolute(), stamp(path))
    )
