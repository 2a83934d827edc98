"""New word vectors from a corpus, by gensim's word2vec."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from setlang import parallel, progress
from setlang.algebra.arrays import Floats, Rows, unit_rows
from setlang.errors import SetlangError
from setlang.formats.batch import Batch
from setlang.stores.frequency import CAPITALISED_COLUMN, COUNT_COLUMN
from setlang.training.corpus import END_OF_TEXT, PUNCTUATION, Corpus
from setlang.training.phrases import Phrases, find_phrases

# A small corpus is read more often, so that about this many words are seen in all.
WORDS_TO_SEE = 150_000_000
FEWEST_EPOCHS, MOST_EPOCHS = 5, 20
# Words more probable than this are thinned out.
THINNING = 1e-3
_WORDS_IN_LINE = 1000


class Settings(NamedTuple):
    """None leaves a choice to the size of the corpus."""

    min_count: int = 5
    dimensions: int | None = None
    window: int = 5
    epochs: int | None = None
    # Only one thread gives the same vectors every time, so a seed means one thread.
    seed: int | None = None


def learnt(corpus: Corpus, settings: Settings) -> Batch:
    """Rows in order of frequency, with their counts."""
    phrases = find_phrases(corpus)
    keys = corpus.words + phrases.keys(corpus.words)
    counts = np.zeros(len(keys), np.int64)
    for tokens in corpus.blocks():
        merged = _merged(tokens, phrases)
        counts += np.bincount(merged[merged >= 0], minlength=len(keys))
    kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= settings.min_count)]
    if len(kept) < 2:
        raise SetlangError(
            f"the corpus is too small: fewer than two words are used {settings.min_count} times",
            "to add its words to vectors that exist, pass --vectors starter",
        )
    with tempfile.TemporaryDirectory() as folder:
        _write_lines(corpus, phrases, kept, len(keys), Path(folder, "lines.txt"))
        vectors = _bag_of_words(Path(folder, "lines.txt"), counts[kept], settings)

    # A phrase is as often capitalised as the word of it that is least so.
    shares = corpus.capitalised / np.maximum(corpus.counts, 1)
    shares = np.append(shares, np.minimum(*(shares[words] for words in np.divmod(phrases.pairs, phrases.vocabulary))))
    cells = [[str(counts[word]), f"{shares[word]:.2f}"] for word in kept.tolist()]
    return Batch([keys[word] for word in kept.tolist()], vectors, None, cells, (COUNT_COLUMN, CAPITALISED_COLUMN))


def _merged(tokens: Rows, phrases: Phrases) -> Rows:
    starts, numbers = phrases.found_in(tokens)
    tokens[starts], tokens[starts + 1] = phrases.vocabulary + numbers, PUNCTUATION
    return tokens


def _write_lines(corpus: Corpus, phrases: Phrases, kept: Rows, size: int, path: Path) -> None:
    """Each word is written as its row, which spares gensim any question of spelling."""
    labels = np.full(size + 2, "", object)
    labels[kept], labels[END_OF_TEXT] = [f"{row} " for row in range(len(kept))], "\n"
    with path.open("w", encoding="ascii") as stream:
        for tokens in corpus.blocks():
            written = labels[_merged(tokens, phrases)]
            written[_WORDS_IN_LINE::_WORDS_IN_LINE] += "\n"
            stream.write("".join(written.tolist()))


def _bag_of_words(lines: Path, counts: Rows, settings: Settings) -> Floats:
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    words = int(counts.sum())
    epochs = settings.epochs or int(np.clip(WORDS_TO_SEE // words, FEWEST_EPOCHS, MOST_EPOCHS))
    model = Word2Vec(
        sg=0,
        vector_size=settings.dimensions or (100 if words < 10_000_000 else 200),
        window=settings.window,
        min_count=1,
        sample=THINNING,
        seed=settings.seed or 0,
        workers=parallel.threads.get() if settings.seed is None else 1,
    )
    rows = list(map(str, range(len(counts))))
    model.build_vocab_from_freq(dict(zip(rows, counts.tolist())))
    with progress.bar("training", epochs * words, "word") as advance:
        reporter = CallbackAny2Vec()
        reporter.on_epoch_end = lambda _: advance(words)
        model.train(corpus_file=str(lines), total_words=words, epochs=epochs, callbacks=[reporter])
    units = unit_rows(model.wv.vectors[[model.wv.key_to_index[row] for row in rows]])
    # Rare words all start out along one direction, which says nothing of their meaning.
    return np.array(units - units.mean(axis=0), np.float32)
