"""Puts a query's phrases in the space of a store's documents, by an encoder that is shown to have made them."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from cachetools import LRUCache

from setlang.algebra.arrays import Floats, unit_rows
from setlang.documents import llamaindex
from setlang.documents.encoders import encoder_from
from setlang.documents.remembering import recalled_vectors, remember_vectors
from setlang.documents.text_encoder import TextEncoder
from setlang.errors import SetlangError
from setlang.files.paths import digest
from setlang.stores.protocol import FUNCTION, Store, spread_rows
from setlang.stores.text_keys import ROWS_CONSIDERED, is_text

# The least cosine of a row with its text's vector made again. Another program may have added a title to the
# text, and a derived store's rows have been changed.
OWN_ROWS, OTHERS_ROWS = 0.99, 0.6
_ROWS_TRIED = 4
_PHRASES_IN_MEMORY, _PHRASES_IN_QUERY = 10_000, 200


def reproduces(encoder: TextEncoder, store: Store) -> bool:
    """Whether the encoder gives a few rows' vectors from their keys. Keys that may be ids prove nothing, and pass."""
    if encoder.dim != store.dim:
        return False
    is_own = store.traits.encoder is not None
    with store.snapshot():
        rows = spread_rows(store, ROWS_CONSIDERED)
        keys = store.keys_at(rows)
        texts = [place for place, key in enumerate(keys) if is_own or is_text(key)]
        # The shortest are the quickest, and no program has cut them short.
        tried = sorted(texts, key=lambda place: len(keys[place]))[:_ROWS_TRIED]
        stored = unit_rows(store.vectors_at(rows[tried]))
        versions = [[keys[place] for place in tried], llamaindex.as_embedded(store, rows[tried])]
    made = (encoder.embed(texts, store.traits.text_prefix if is_own else None) for texts in versions if texts)
    least = OWN_ROWS if is_own and not store.traits.space else OTHERS_ROWS
    return not tried or any(np.median(np.vecdot(vectors, stored)) >= least for vectors in made)


class PhraseVectors:
    """Callable from texts to unit vectors. Those of a model are kept on disk, so that a second run need not load it."""

    def __init__(self, store: Store, chosen: TextEncoder | None) -> None:
        self._store, self._chosen = store, chosen or store.live_encoder
        self._recent: LRUCache[str, Floats] = LRUCache(_PHRASES_IN_MEMORY)
        self._lock = threading.Lock()

    @cached_property
    def encoder(self) -> TextEncoder:
        """Not yet loaded or checked."""
        return self._chosen or encoder_from(self._store.traits.encoder)

    @cached_property
    def _checked(self) -> TextEncoder:
        store, made_by = self._store, self._store.traits.encoder
        if not reproduces(self.encoder, store):
            is_other = made_by not in (None, self.encoder.name)
            raise SetlangError(
                f"{self.encoder.name} does not give the vectors that are in {store.name}, so it cannot embed a query",
                f"it gives {self.encoder.dim} dimensions, and they have {store.dim}" * (self.encoder.dim != store.dim),
                f"they were made by {made_by}: leave out the encoder to use that" if is_other else "",
                "name the model that made them with --encoder or encoder=, or run setlang embed again with --force",
            )
        return self.encoder

    def of_documents(self, texts: Sequence[str]) -> Floats:
        traits = self._store.traits
        return self._checked.embed(texts, traits.text_prefix if traits.encoder else None)

    def __call__(self, phrases: Sequence[str]) -> Floats:
        with self._lock:
            found = {phrase: self._recent[phrase] for phrase in phrases if phrase in self._recent}
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in found]:
            found |= self._fetched(new)
            with self._lock:
                self._recent.update(found)
        return np.array([found[phrase] for phrase in phrases], np.float32).reshape(len(phrases), self._store.dim)

    def _fetched(self, phrases: list[str]) -> dict[str, Floats]:
        traits, encoder = self._store.traits, self.encoder
        is_kept = encoder.is_slow and encoder.name != FUNCTION and len(phrases) <= _PHRASES_IN_QUERY
        identity = [encoder.name, encoder.stamps, traits.query_prefix, self._first_row] if is_kept else None
        names = {phrase: digest([identity, phrase]) for phrase in phrases if is_kept}
        found = recalled_vectors(names, self._store.dim) if is_kept else {}
        if new := [phrase for phrase in phrases if phrase not in found]:
            vectors = self._checked.embed(new, traits.query_prefix if traits.encoder else None, are_queries=True)
            found |= dict(zip(new, vectors))
            if is_kept:
                remember_vectors({names[phrase]: found[phrase] for phrase in new})
        return found

    @cached_property
    def _first_row(self) -> str:
        """Vectors are remembered only once the model has been checked against the store, so they hold for it alone."""
        with self._store.snapshot():
            return self._store.vectors_at(self._store.rows_at(np.arange(1))).tobytes().hex()
