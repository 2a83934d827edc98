"""Finds the words that begin with a prefix, within a frame on any vocabulary."""

import re
import threading
from itertools import islice

from setlang.errors import SetlangError
from setlang.stores import Store
from setlang.stores.starter import frequent_words

_MOST = 30
_LONGEST_WORD = 80


def _starting(text: str, prefix: str) -> list[str]:
    # A regular expression that begins with a literal runs through megabytes in a millisecond or two.
    return [match[0][1:] for match in islice(re.finditer(f"\n{re.escape(prefix)}.*", text), _MOST)]


class Prefixes:
    """Built in the background, so that neither the prompt nor the first keystroke waits for it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._common = self._all = ""
        self.builder = threading.Thread(target=self._build, daemon=True)
        self.builder.start()

    def _build(self) -> None:
        try:
            words = self.store.vocabulary()
        except SetlangError:
            return
        self._all = "".join(f"\n{word}" for word in words if len(word) <= _LONGEST_WORD and word.isprintable())
        # Many stores are not in frequency order, and people mostly want common words.
        known = set(words)
        self._common = "".join(f"\n{word}" for word in frequent_words() if word in known)

    def words(self, prefix: str) -> list[str]:
        forms = dict.fromkeys([prefix, prefix.lower()])
        found = [word for text in (self._common, self._all) for form in forms for word in _starting(text, form)]
        return list(dict.fromkeys(found))[:_MOST]
