"""Writes word2vec text, which gensim and most other tools load."""

import re
import tempfile
from pathlib import Path
from shutil import copyfileobj

import pyarrow as pa
import pyarrow.compute as pc

from setlang.errors import warn
from setlang.files import atomic
from setlang.stores.feed import Feed, Remarks

_BLANKS = re.compile(r"[ \t\r\n\v\f]")


def write_word2vec(feed: Feed, path: Path, *, overwrite: bool = False) -> None:
    remarks, count, dim = Remarks(), 0, 0
    seen: set[str] = set()
    # The header needs the count, which is known only at the end.
    with atomic(path, overwrite=overwrite) as stream, tempfile.TemporaryFile(dir=path.parent) as body:
        for batch in feed:
            dim = batch.vectors.shape[1]
            # Arrow prints the shortest digits that read back as the same value.
            values = batch.vectors.astype(f"f{max(4, batch.vectors.itemsize)}").ravel()
            lists = pa.ListArray.from_arrays(range(0, len(values) + 1, dim), pa.array(values).cast(pa.string()))
            for place, numbers in enumerate(pc.binary_join(lists, " ").to_pylist()):
                for key in [batch.keys[place], *(batch.aliases[place] if batch.aliases else ())]:
                    written = _BLANKS.sub("_", key) or "_"
                    if written != key:
                        remarks.add("wrote _ for the blanks in keys, which the format cannot hold", key)
                    if written in seen:
                        remarks.add("wrote keys more than once; other tools keep only the first", written)
                    seen.add(written)
                    body.write(f"{written} {numbers}\n".encode(errors="replace"))
                    count += 1
        stream.write(f"{count} {dim}\n".encode())
        body.seek(0)
        copyfileobj(body, stream)
    for message in remarks.messages():
        warn(f"{path}: {message}")
