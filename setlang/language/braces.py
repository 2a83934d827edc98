"""Makes a set from words in braces."""

import re
from typing import Any

from setlang.errors import KindError, UnknownWordError, warn
from setlang.language.coercion import as_words
from setlang.language.columns import Frame
from setlang.language.dictionaries import Entries
from setlang.language.operators import is_number
from setlang.language.scope import Scope
from setlang.language.sets import WordSet, listed_set
from setlang.language.values import kind_of
from setlang.language.vectors import Vector
from setlang.results.values import Ranking
from setlang.syntax import nodes
from setlang.texts.wildcards import is_wildcard
from setlang.texts.words import Kind, kind_of_word

_THOUSANDS = re.compile(r"[{,\s](\d{1,3}(,\d{3})+)\s*[,}]")


def braced_set(node: nodes.WordList, scope: Scope) -> WordSet:
    words: list[str] = []
    vectors: list[Vector] = []
    typed: set[str] = set()
    for member in node.members:
        if isinstance(member, nodes.Parameter):
            items = _items_of(scope.parameter_of(member))
            vectors += [item for item in items if isinstance(item, Vector)]
            words += _words_in([item for item in items if not isinstance(item, Vector)], member)
            continue
        words.append(word := str(member.value))
        # A wildcard or an emoji is no slip of the keys, and is matched in texts whether or not it has a vector.
        if not is_wildcard(word) and (not word.strip() or kind_of_word(word) != Kind.EMOJI):
            typed.add(word)
        if isinstance(scope.names.get(word), WordSet | Ranking | list | str) and member.place.text == word:
            hint = f'for what it names, write span({word}); for the word, "{word}"'
            warn(f"in braces, {word} is a word and not the name {word}", hint, place=member.place)
    if thousands := _THOUSANDS.search(node.place.text):
        warn(f"{thousands[1]} is read as separate words", f'for one word, write "{thousands[1]}"', place=node.place)
    try:
        return listed_set(scope.session, words, set(words) - typed, place=node.place, vectors=vectors)
    except UnknownWordError as error:
        unknown = set(error.words)
        spans = [
            member.place for member in node.members if isinstance(member, nodes.Literal) and member.value in unknown
        ]
        error.place = spans[0].to(spans[-1]) if spans else None
        raise


def _items_of(value: Any) -> list[Any]:
    if isinstance(value, Ranking | Frame | Entries):
        value = as_words(value)
    return value if isinstance(value, list) else [value]


def _words_in(items: list[Any], parameter: nodes.Parameter) -> list[str]:
    for item in items:
        if not isinstance(item, str) and not is_number(item):
            raise KindError(
                f"in braces, ${parameter.name} must be a word, a vector or a list of them, not {kind_of(item)}",
                f"use ${parameter.name} outside the braces" if isinstance(item, WordSet) else "",
                place=parameter.place,
            )
    return [str(item) for item in items if item != "" or len(items) == 1]
