"""Embeds a column of texts as the rows of a store, and picks up where an interrupted run stopped."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from setlang import progress
from setlang.documents.encoder import Encoder
from setlang.documents.remembering import remembered_array
from setlang.files.paths import cache_folder, digest
from setlang.formats.batch import Batch
from setlang.formats.remarks import Remarks
from setlang.parallel import slices
from setlang.stores.feed import Feed, warn_of_remarks
from setlang.stores.protocol import Traits

_TEXTS_IN_CHECKPOINT = 1024


@contextmanager
def document_feed(
    name: str, table: Mapping[str, list[str]], column: str, shown: Sequence[str], encoder: Encoder
) -> Iterator[Feed]:
    """Rows keyed by their text. Checkpoints are kept until the block has ended well."""
    texts, others = table[column], [other for other in table if other != column]
    remarks = Remarks()
    rows = [row for row, text in enumerate(texts) if text.strip()]
    if len(rows) < len(texts):
        remarks.add(
            "left out rows with no text",
            *(f"row {row + 1}" for row, text in enumerate(texts) if not text.strip()),
        )
    folder = cache_folder() / "checkpoints" / digest([str(Path(name).resolve()), column])

    def batches() -> Iterator[Batch]:
        with progress.bar("embedding", len(rows), "text") as advance:
            for part in slices(len(rows), _TEXTS_IN_CHECKPOINT):
                keys = [texts[row].strip() for row in rows[part]]
                cells = [[table[other][row] for other in others] for row in rows[part]] if others else None
                vectors = remembered_array(folder, [encoder.fingerprint, keys], partial(encoder.embed, keys))
                yield Batch(keys, vectors, cells=cells)
                advance(len(keys))

    # Equal texts stay separate rows, since their other columns differ.
    feed = Feed(name, batches(), remarks=remarks, traits=Traits(encoder.name, others, shown), unique=False)
    yield feed
    shutil.rmtree(folder, ignore_errors=True)
    warn_of_remarks(name, feed.traits)
