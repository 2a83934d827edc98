"""Vectors in other libraries' objects, recognised by their shape so that none is imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from setlang.errors import StoreError
from setlang.stores.arrays import batch_of
from setlang.stores.feed import Feed, Remarks
from setlang.stores.options import Options


def object_feed(source: Any, options: Options) -> Feed:
    name, remarks = f"the {type(source).__name__}", Remarks()
    if isinstance(source, Mapping):
        batches: Any = [batch_of(source, list(source.values()))] if source else []
    elif hasattr(source, "columns") and hasattr(source, "reset_index"):
        batches = _frame_batches(name, source, options, remarks)
    elif hasattr(keyed := getattr(source, "wv", source), "index_to_key"):
        # gensim can reserve rows that no key uses yet.
        used = [row for row, key in enumerate(keyed.index_to_key) if key is not None]
        whole = len(used) == len(keyed.vectors)
        batches = [batch_of([keyed.index_to_key[row] for row in used], keyed.vectors if whole else keyed.vectors[used])]
    elif hasattr(vocab := getattr(source, "vocab", source), "strings") and hasattr(vocab, "vectors"):
        from setlang.stores.readers.spacy import shared_rows

        keys = [(vocab.strings[key], row) for key, row in vocab.vectors.key2row.items() if key in vocab.strings]
        batches = shared_rows(name, keys, [np.asarray(vocab.vectors.data)], remarks)
    else:
        raise StoreError(
            f"cannot take vectors from {name}",
            "pass a path, a dict, a DataFrame, gensim's KeyedVectors or a spaCy pipeline",
            "for a matrix and its words, pass setlang.stores.from_array(words, matrix)",
        )
    return Feed(name, batches, remarks=remarks, limit=options.limit)


def _frame_batches(name: str, frame: Any, options: Options, remarks: Remarks) -> Any:
    import pyarrow as pa

    from setlang.stores.readers.parquet import batches

    index_name = str(frame.index.name or "index")
    columns = [(str(label), frame.iloc[:, place]) for place, label in enumerate(frame.columns)]
    has_keys = any(len(values) and isinstance(values.iloc[0], str) for _, values in columns)
    if frame.index.dtype.kind not in "iu" or not has_keys:
        columns.insert(0, (index_name, frame.index))
    try:
        table = pa.table([pa.array(values) for _, values in columns], [label for label, _ in columns])
    except (pa.ArrowException, OverflowError) as error:
        raise StoreError(f"cannot read {name}: {error}") from error
    return batches(name, table.schema, table.to_batches(), options, remarks)
