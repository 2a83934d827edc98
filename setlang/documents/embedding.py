"""Embeds documents as the rows of a store, doing only the work that has not been done before."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Floats
from setlang.documents.encoders import encoder_from
from setlang.documents.model import DEFAULT_MODEL
from setlang.documents.passages import passages
from setlang.documents.phrases import reproduces
from setlang.documents.remembering import remembered_array
from setlang.documents.text_encoder import Prefixes, TextEncoder
from setlang.errors import KindError, SetlangError
from setlang.files.paths import cache_folder
from setlang.formats.batch import Batch
from setlang.formats.remarks import Remarks
from setlang.formats.tables.cell_text import text_of
from setlang.formats.tables.streams import is_frame
from setlang.formats.tables.writing import free_name
from setlang.parallel import slices
from setlang.stores.arrays import in_memory
from setlang.stores.feed import Feed
from setlang.stores.protocol import Store, Traits

_TEXTS_IN_CHECKPOINT = 1024


class Documents(NamedTuple):
    name: str
    texts: Sequence[str]
    columns: Mapping[str, Sequence[str]]
    shown: Sequence[str] = ()
    # A column that tells them apart, if one is known to.
    id_column: str | None = None
    # Tells their source from any other, so that an earlier store of it can be brought up to date.
    source: str | None = None
    text_column: str | None = None
    # Whether they get a column of numbers even if each is one passage.
    is_numbered: bool = False


def prefixes_for(encoder: TextEncoder, query: str | None, text: str | None) -> Prefixes:
    return Prefixes(encoder.prefixes.query if query is None else query, encoder.prefixes.text if text is None else text)


@contextmanager
def document_feed(
    documents: Documents, encoder: TextEncoder, prefixes: Prefixes, earlier: Store | None = None
) -> Iterator[Feed]:
    """A row for each passage, keyed by its text. The vectors of an `earlier` store are used again if they fit.

    Checkpoints, from which an interrupted run goes on, are kept until the block has ended well.
    """
    cut, remarks = [passages(text) for text in documents.texts], Remarks()
    if blanks := [number for number, pieces in enumerate(cut) if not pieces]:
        ids = documents.columns.get(documents.id_column or "")
        remarks.add("left out rows with no text", *(ids[at] if ids else f"row {at + 1}" for at in blanks))
    columns, id_column = dict(documents.columns), documents.id_column
    if id_column is None and (documents.is_numbered or any(len(pieces) > 1 for pieces in cut)):
        columns[id_column := free_name("row", columns)] = [str(number) for number in range(1, len(cut) + 1)]
    # A table's text that is whole stays as it is, so that it can be looked up. Others lose their line breaks.
    is_whole = [len(pieces) == 1 and documents.id_column is None for pieces in cut]
    keys = [piece if whole else " ".join(piece.split()) for pieces, whole in zip(cut, is_whole) for piece in pieces]
    owners = [number for number, pieces in enumerate(cut) for _ in pieces]
    traits = Traits(encoder.name, list(columns), documents.shown, (), (), *prefixes, id_column)
    traits = traits._replace(source=documents.source, key_column=documents.text_column)
    folder = cache_folder() / "checkpoints" / documents.source if documents.source and encoder.is_slow else None
    if earlier is not None and not (earlier.traits.text_prefix == prefixes.text and reproduces(encoder, earlier)):
        earlier = None

    def batches() -> Iterator[Batch]:
        with progress.bar("embedding", len(keys), "text") as advance:
            for part in slices(len(keys), _TEXTS_IN_CHECKPOINT):
                cells = [[column[owner] for column in columns.values()] for owner in owners[part]] if columns else None
                yield Batch(keys[part], _vectors(keys[part], encoder, prefixes.text, earlier, folder), cells=cells)
                advance(part.stop - part.start)

    # Equal texts stay separate rows, since their other columns differ.
    yield Feed(documents.name, batches(), remarks=remarks, traits=traits, unique=False)
    if folder is not None:
        shutil.rmtree(folder, ignore_errors=True)


def _vectors(keys: list[str], encoder: TextEncoder, prefix: str, earlier: Store | None, folder: Path | None) -> Floats:
    vectors = np.empty((len(keys), encoder.dim), np.float32)
    rows = np.full(len(keys), -1) if earlier is None else earlier.find(keys)
    if earlier is not None:
        vectors[rows >= 0] = earlier.vectors_at(rows[rows >= 0])
    if new := [key for key, row in zip(keys, rows.tolist()) if row < 0]:
        embed = partial(encoder.embed, new, prefix)
        vectors[rows < 0] = remembered_array(folder, [encoder.fingerprint, prefix, new], embed) if folder else embed()
    return vectors


def from_texts(
    texts: Iterable[str],
    encoder: Any = DEFAULT_MODEL,
    columns: Any = None,
    *,
    show: Sequence[str] = (),
    query_prefix: str | None = None,
    text_prefix: str | None = None,
) -> Store:
    """A store of documents to search. `columns` is a DataFrame, or maps names to a value for each text.

    `encoder` is a model's name or folder, word vectors such as "starter", or a function from texts to vectors.
    """
    if isinstance(texts, str | Mapping) or is_frame(texts) or not isinstance(texts, Iterable):
        raise KindError("from_texts takes a list or a column of texts", "for a file or a folder, run setlang embed")
    cells = _cells_of(columns)
    listed = _texts_of(texts)
    for name in (*cells, *show):
        if len(cells.get(name, ())) != len(listed):
            raise SetlangError(f'the column "{name}" must have a value for each of the {len(listed):,} texts')
    chosen = encoder_from(encoder)
    documents = Documents("the texts", listed, cells, list(show))
    with document_feed(documents, chosen, prefixes_for(chosen, query_prefix, text_prefix)) as feed:
        store = in_memory(feed)
    store.live_encoder = chosen
    return store


def _texts_of(values: Any) -> list[str]:
    return list(map(text_of, values.to_pylist() if hasattr(values, "to_pylist") else values))


def _cells_of(columns: Any) -> dict[str, list[str]]:
    if is_frame(columns):
        from setlang.formats.tables.reading import read_table

        table = read_table(columns)
        return {name: table.texts(name) for name in table.names}
    if not isinstance(columns, Mapping | None):
        raise KindError("columns must be a DataFrame, or map each name to its values")
    return {str(name): _texts_of(values) for name, values in (columns or {}).items()}
