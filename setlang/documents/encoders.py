"""What turns texts into vectors: a sentence model, a store of word vectors, or any function."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from setlang import stores
from setlang.algebra.arrays import Floats, unit_rows
from setlang.documents.model import Encoder
from setlang.documents.text_encoder import TextEncoder
from setlang.errors import KindError, SetlangError
from setlang.files.paths import user_path
from setlang.passwords import without_passwords
from setlang.similarity.static_tokens import StoreTokens
from setlang.stores.native import NativeStore
from setlang.stores.opening import STARTER_NAME, is_name
from setlang.stores.protocol import FUNCTION, Store
from setlang.stores.starter import StarterStore
from setlang.texts.compounds import plain_words
from setlang.texts.splitting import split_texts


class WordVectors(TextEncoder):
    """A text is the sum of its words' vectors, whitened and weighted as the default similarity has them."""

    is_slow = False

    def __init__(self, source: Store | str) -> None:
        self._source = source
        if isinstance(source, Store):
            is_own_file = isinstance(source, NativeStore) and len(source.files) == 1
            self.name = (
                STARTER_NAME if isinstance(source, StarterStore) else source.files[0] if is_own_file else FUNCTION
            )
        else:
            self.name = without_passwords(source) if is_name(source) else str(user_path(source).resolve())

    @cached_property
    def store(self) -> Store:
        return stores.open(self._source)

    def vectors(self, texts: Sequence[str], prefix: str, *, are_queries: bool) -> Floats:
        from scipy.sparse import csr_array

        source = StoreTokens(self.store)
        with self.store.snapshot():
            tokens = source.whitened(source.tokens([prefix + text for text in texts], as_in_paper=False))
        vectors = tokens.vectors
        # A word with no vector gets a random one of its own, and so matches itself and little else.
        if tokens.own_weights is not None:
            for number in np.flatnonzero(tokens.own_weights).tolist():
                vectors[number] = self._random(tokens.labels[number]) * np.sqrt(tokens.own_weights[number])
        ends = np.append(0, tokens.lengths.cumsum())
        sums = np.asarray(csr_array((np.ones(ends[-1]), tokens.numbers, ends), (len(texts), len(vectors))) @ vectors)
        for place in np.flatnonzero(~sums.any(axis=1)).tolist():
            sums[place] = self._random(texts[place])
        return sums

    def knows(self, phrase: str) -> bool:
        with self.store.snapshot():
            words = plain_words(split_texts([phrase]), self.store, with_emoji=True).words
            return bool((self.store.lookup(words) >= 0).any())

    def _random(self, text: str) -> Floats:
        generator = np.random.default_rng(crc32(text.encode(errors="replace")))
        return unit_rows(generator.standard_normal(self.store.dim))


class Function(TextEncoder):
    name = FUNCTION

    def __init__(self, function: Callable[[list[str]], Any]) -> None:
        self._function = function

    def vectors(self, texts: Sequence[str], prefix: str, *, are_queries: bool) -> Floats:
        try:
            found = self._function([prefix + text for text in texts])
            vectors = np.array(found.tolist() if hasattr(found, "detach") else found, np.float64)
        except Exception as error:
            raise SetlangError(f"the encoder failed: {type(error).__name__}: {error}") from error
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise SetlangError(f"the encoder must give a vector for each of {len(texts):,} texts, not {vectors.shape}")
        return vectors


def encoder_from(given: Any, **model_options: Any) -> TextEncoder:
    """From a model's name or folder, a source of word vectors, a store, or a function from texts to vectors."""
    if isinstance(given, TextEncoder):
        return given
    if isinstance(given, Store):
        return WordVectors(given)
    if isinstance(given, str | os.PathLike):
        name = os.fspath(given)
        if name == FUNCTION:
            raise SetlangError(
                "these rows were made by an encoder in Python, which the store cannot hold",
                "pass it again, as in setlang.Evaluator(store, encoder=function)",
            )
        if not _is_model(name):
            if model_options:
                raise SetlangError(f"{name} is word vectors, so it has no layers or device")
            return WordVectors(name)
        return Encoder(name, **model_options) if model_options else _shared_model(name, *Encoder(name).stamps)
    # A SentenceTransformer can be called, but not with texts.
    if callable(function := getattr(given, "encode", given)):
        return Function(function)
    raise KindError(f"an encoder is a name, a store or a function, not a {type(given).__name__}")


def _is_model(name: str) -> bool:
    if is_name(name):
        return False
    path = user_path(name)
    if path.is_absolute() and not path.exists():
        raise SetlangError(f"there is no encoder at {path}", "if it has moved, name it with --encoder or encoder=")
    return not path.exists() or any(Path(path, file).is_file() for file in ("modules.json", "config.json"))


@lru_cache(maxsize=4)
def _shared_model(name: str, *_stamps: int) -> Encoder:
    """Loaded once, unless its files change."""
    return Encoder(name)
