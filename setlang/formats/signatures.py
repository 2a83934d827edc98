"""Names the formats that setlang does not read, with the way out of each."""

import re

from setlang.errors import SetlangError
from setlang.formats.entries import DOWNLOAD_AGAIN, Entry

_TO_PARQUET = "save the table as Parquet or CSV"
_LANCE = ("a Lance data set", "export it with pyarrow.parquet.write_table(lance.dataset(path).to_table(), file)")
_PICKLE = (
    "a pickle, which setlang never opens, because a pickle can run code",
    "if you trust it, load it in Python and pass the object: setlang.Evaluator(KeyedVectors.load(path))",
    "or export it from there, with save_word2vec_format, to_parquet or numpy.save",
)
# By how a file begins: what it is, and then the hints.
_FOREIGN: dict[bytes, tuple[str, ...]] = {
    rb"\x80[\x02-\x05]": _PICKLE,
    rb"\xba\x16\x4f\x2f": ("a fastText model", "name the file itself, as vectors, or use its .vec file"),
    rb"\x89HDF\r\n": ("an HDF5 file", "read it with h5py, and save the matrix with numpy.save beside a words.txt"),
    rb"(I[xwvHBNMPLR][A-Za-z0-9]{2})..\0\0": (
        "a FAISS index",
        "save index.reconstruct_n(0, index.ntotal) with numpy.save, beside a words.txt",
    ),
    rb"SQLite format 3\0": ("an SQLite database", 'export it with sqlite3 -header -csv FILE "SELECT * FROM name"'),
    rb".{8}DUCK.\0": ("a DuckDB database", "export it in DuckDB with COPY name TO 'name.parquet'"),
    rb"\$FL[23]@": ("an SPSS file", _TO_PARQUET),
    rb"<stata_dta>": ("a Stata file", _TO_PARQUET),
    rb"(RD[XA]\d\n)?X\n\0\0\0": ("an R data file", _TO_PARQUET),
    rb"%PDF-\d": ("a PDF", "save its text as .txt"),
    rb"\x28\xb5\x2f\xfd": ("compressed with Zstandard", "unpack it first, with unzstd"),
    rb"7z\xbc\xaf|Rar!\x1a": ("a 7-Zip or RAR archive", "unpack it first"),
    rb"version https://git-lfs": ("a Git LFS pointer, not the data", "run git lfs pull"),
    rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype html|html\b[^>]*>\s*<))": ("a web page in HTML, not the data", DOWNLOAD_AGAIN),
}


def _error(label: str, description: str, *hints: str) -> SetlangError:
    return SetlangError(f"{label} is {description}", *hints)


def pickle_error(entry: Entry) -> SetlangError:
    return _error(entry.label, *_PICKLE)


def refuse_foreign(entry: Entry) -> None:
    """Fail if the file is in a known format that setlang does not read."""
    if any(part.endswith(".lance") for part in entry.path.parts[-3:]):
        raise _error(entry.label, *_LANCE)
    for start, about in _FOREIGN.items():
        if re.match(start, entry.head, re.DOTALL):
            raise _error(entry.label, *about)
