"""From texts to the rows of a store."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from setlang import stores
from setlang.errors import KindError, SetlangError, warn
from setlang.extras import require
from setlang.formats.batch import Batch
from setlang.formats.tables.cell_text import text_of
from setlang.formats.tables.streams import is_frame
from setlang.stores.arrays import in_memory
from setlang.stores.feed import Feed, feed_of
from setlang.stores.protocol import Store
from setlang.training.corpus import spooled
from setlang.training.extension import missing_words
from setlang.training.word2vec import Settings, learnt

_SMALL_CORPUS = 300_000


def trained_feed(name: str, texts: Iterable[str], base: Store | None, settings: Settings) -> Feed:
    """The work is done as the feed is read, so that a destination is checked first."""
    if base is None:
        require("train", "adding the corpus's words to vectors that exist needs no extra: pass --vectors starter")
        return Feed(name, _new_rows(texts, settings))
    if base.traits.encoder:
        raise SetlangError(f"{base.name} holds documents, and only word vectors can be added to")
    if settings.dimensions or settings.epochs:
        raise SetlangError(
            "dimensions and epochs apply only to new vectors", "leave them out, or leave out the vectors"
        )
    rows = feed_of(base)
    return Feed(name, chain(rows, _added_rows(texts, base, settings)), traits=rows.traits, unique=False)


def _new_rows(texts: Iterable[str], settings: Settings) -> Iterator[Batch]:
    with spooled(texts, None) as corpus:
        if (words := corpus.counts.sum()) < _SMALL_CORPUS:
            hint = "to add its words to vectors that exist, pass --vectors starter"
            warn(f"a corpus of {words:,} words is too small for good vectors of its own", hint)
        yield learnt(corpus, settings)


def _added_rows(texts: Iterable[str], base: Store, settings: Settings) -> Iterator[Batch]:
    with spooled(texts, base) as corpus, base.snapshot():
        batch = missing_words(corpus, base, settings.min_count, settings.window)
    if batch.keys:
        yield batch
    else:
        warn(
            f"every word that the corpus uses often enough is already in {base.name}",
            "try --min-count 1" * (settings.min_count > 1),
        )


def train(
    texts: Iterable[str],
    vectors: Any = None,
    *,
    min_count: int = 5,
    dimensions: int | None = None,
    window: int = 5,
    epochs: int | None = None,
    seed: int | None = None,
) -> Store:
    """New word vectors from the texts or, given `vectors`, those and the texts' words and phrases that they lack."""
    if isinstance(texts, str) or is_frame(texts) or not isinstance(texts, Iterable):
        raise KindError("train takes a list or a column of texts", "for a file or a folder, run setlang train")
    settings = Settings(min_count, dimensions, window, epochs, seed)
    for name, value in settings._asdict().items():
        if value is not None and not (isinstance(value, int) and value >= (name != "seed")):
            raise KindError(f"{name} must be a whole number, {int(name != 'seed')} or more")
    base = None if vectors is None else stores.open(vectors)
    return in_memory(trained_feed("the trained vectors", map(text_of, texts), base, settings))
