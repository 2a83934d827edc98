"""An encoder's vectors for common words: a space to measure texts in, when there is no store of its own."""

from functools import lru_cache

from setlang.documents.remembering import remembered_array
from setlang.documents.text_encoder import TextEncoder
from setlang.files.paths import cache_folder
from setlang.formats.batch import Batch
from setlang.stores.arrays import in_memory
from setlang.stores.feed import Feed
from setlang.stores.protocol import Store, Traits
from setlang.stores.starter import frequent_words

_WORDS = 2000


@lru_cache(maxsize=4)
def common_words_of(encoder: TextEncoder) -> Store:
    words = frequent_words()[:_WORDS]
    vectors = remembered_array(cache_folder() / "encoders", [encoder.fingerprint, words], lambda: encoder.embed(words))
    return in_memory(
        Feed(
            f"the vectors of {encoder.name}",
            [Batch(words, vectors)],
            traits=Traits(encoder.name, query_prefix=encoder.prefixes.query, text_prefix=encoder.prefixes.text),
        )
    )
