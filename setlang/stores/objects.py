"""Vectors in other libraries' objects, recognised by their shape so that none is imported."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from setlang.errors import StoreError
from setlang.formats.batch import Batch
from setlang.formats.options import Options
from setlang.formats.remarks import Remarks
from setlang.formats.tables.streams import is_frame
from setlang.formats.vectors.fasttext import Subwords
from setlang.stores.arrays import batch_of
from setlang.stores.feed import Feed

# How often gensim saw each word.
GENSIM_COUNT_COLUMN = "gensim_count"


def object_feed(source: Any, options: Options) -> Feed:
    name, remarks = f"the {type(source).__name__}", Remarks()
    options.allow(name, *(("key_column", "vector_column") if is_frame(source) else ()), kind=StoreError)
    if isinstance(source, Mapping):
        batches: Any = [batch_of(source, list(source.values()))] if source else []
    elif is_frame(source):
        batches = _frame_batches(source, options, remarks)
    elif hasattr(keyed := getattr(source, "wv", source), "index_to_key"):
        # gensim can reserve rows that no key uses yet.
        used = [row for row, key in enumerate(keyed.index_to_key) if key is not None]
        whole = len(used) == len(keyed.vectors)
        batch = batch_of([keyed.index_to_key[row] for row in used], keyed.vectors if whole else keyed.vectors[used])
        batches = [_with_counts(batch, keyed, used)]
    elif hasattr(vocab := getattr(source, "vocab", source), "strings") and hasattr(vocab, "vectors"):
        from setlang.formats.vectors.spacy import shared_rows

        keys = [(vocab.strings[key], row) for key, row in vocab.vectors.key2row.items() if key in vocab.strings]
        batches = shared_rows(name, keys, [np.asarray(vocab.vectors.data)], remarks)
    else:
        raise StoreError(
            f"cannot take vectors from {name}",
            "pass a path, a dict, a DataFrame, an Arrow table, gensim's KeyedVectors or a spaCy pipeline",
            "for a matrix and its words, pass setlang.stores.from_array(words, matrix)",
        )
    return Feed(name, batches, remarks=remarks, limit=options.limit)


def _with_counts(batch: Batch, keyed: Any, rows: list[int]) -> Batch:
    counts = np.asarray(getattr(keyed, "expandos", {}).get("count", ()))
    # For a file of vectors, gensim makes up counts that fall by one.
    if len(counts) <= max(rows, default=0) or (np.diff(counts[rows]) == -1).all() or not counts[rows].all():
        return batch
    return batch._replace(cells=[[str(count)] for count in counts[rows].tolist()], columns=(GENSIM_COUNT_COLUMN,))


def subwords_in(source: Any) -> Subwords | None:
    """Those of gensim's FastText."""
    keyed = getattr(source, "wv", source)
    if not hasattr(keyed, "index_to_key") or not getattr(keyed, "bucket", 0):
        return None
    return Subwords(keyed.vectors_ngrams, keyed.min_n, keyed.max_n)


def _frame_batches(frame: Any, options: Options, remarks: Remarks) -> Iterator[Batch]:
    from setlang.formats.entries import Context
    from setlang.formats.tables.columnar import from_frame
    from setlang.formats.vectors import table

    yield from table.batches(from_frame(frame), Context(options, remarks=remarks))
