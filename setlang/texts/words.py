"""What counts as one word in text that has no spaces left in it."""

import re
import unicodedata
from enum import IntEnum
from functools import cache
from typing import Any

_LINK = r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@\w[\w-]*+(?:\.[\w-]+)+|(?<!\w)@\w+"
# Such as bit.ly/abc.
_LINK += r"|(?<![\w.-])(?:[\w-]++\.)++[a-z]{2,6}/\S+"
_EMOTICON = r"[:;=]['-]?[()]|(?<!\w)[:;]-?[DPp](?!\w)|<3(?!\d)"
_EMOJI = r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X"
_WORD = r"\d+(?:[.,]\d+)+|\w+(?:[-']\w+)*"
_ASCII_WORDS = re.compile(rf"{_LINK}|{_EMOTICON}|{_WORD}|\S")
# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_ENDING = re.compile(r"(.+?)(n't|'(?:s|re|ve|ll|d|m))", re.IGNORECASE)
# French and Italian join a short word to one that begins with a vowel.
ELIDED = r"^([cdjlmnst]|\w*qu|un|(?:a|da|de|ne|que|su)ll|quest)'"
_ELISION = re.compile(rf"{ELIDED}(?=[aeiouyhàâéèêîôœ])", re.IGNORECASE)
_ATOMS = re.compile(rf"[{_UNSPACED}]|[^{_UNSPACED}_-]+")
# Skin tones and variation selectors change how an emoji is drawn, and not which it is.
_EMOJI_STYLES = dict.fromkeys([0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)])

_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
is_unspaced = _UNSPACED_CHARACTER.search
_is_link = re.compile(_LINK).match
_is_emoticon = re.compile(_EMOTICON).fullmatch


class Kind(IntEnum):
    WORD = 0
    NUMBER = 1
    # Also an e-mail address or an @name.
    LINK = 2
    EMOJI = 3
    PUNCTUATION = 4


@cache
def _unicode_words() -> Any:
    # Python's own \w leaves out combining marks, and so would cut Hindi words apart.
    import regex

    return regex.compile(rf"{_LINK}|{_EMOTICON}|{_EMOJI}|{_WORD}|\S")


def written_words(text: str) -> list[str]:
    """Words, numbers, links, emoji and marks of punctuation. "don't" and "e-mail" are one word each."""
    if text.isascii():
        return [text] if text.isalpha() else _ASCII_WORDS.findall(text)
    plain = unicodedata.normalize("NFC", text).replace("’", "'").replace("‐", "-").translate(_EMOJI_STYLES)
    return list(_unicode_words().findall(plain))


def count_unspaced(text: str) -> int:
    return 0 if text.isascii() else len(_UNSPACED_CHARACTER.findall(text))


def kind_of_word(word: str) -> Kind:
    if word.isalpha():
        return Kind.WORD
    if _is_link(word):
        return Kind.LINK
    if _is_emoticon(word) or unicodedata.category(word[0]) == "So":
        return Kind.EMOJI
    if any(map(str.isalpha, word)):
        return Kind.WORD
    return Kind.NUMBER if any(map(str.isalnum, word)) else Kind.PUNCTUATION


def stem_and_ending(word: str) -> list[str]:
    """English endings such as n't and 's come off, as GloVe has them. Any other word stays whole."""
    match = _ENDING.fullmatch(word) if "'" in word else None
    return [match[1], match[2]] if match else [word]


def atoms(word: str) -> list[str]:
    """The smallest parts that could be words: it is cut at hyphens, after l', and between unspaced characters."""
    if (word.isascii() and word.isalpha()) or kind_of_word(word) > Kind.NUMBER:
        return [word]
    return _ATOMS.findall(_ELISION.sub(r"\1-", word))
