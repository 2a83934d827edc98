from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from setlang import stores
from setlang.stores.frequency import Frequencies
from setlang.texts.compounds import plain_words
from setlang.texts.splitting import split_texts


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Can’t pay 1,000.50—café, राजा!", "Ca n't pay 1,000.50 café राजा"),
        ("E-mail's a debt-free #no_rent l'eau o'clock", "E-mail 's a debt free no rent l eau o'clock"),
        ("see www.example.org/a-b or me@example.org", "see www.example.org/a-b or me@example.org"),
    ],
)
def test_plain_words(text, words):
    assert plain_words(split_texts([text]), stores.open()).as_lists() == [words.split()]


@given(st.lists(st.text(max_size=15), max_size=4))
def test_texts_are_split_alike_together_and_alone(texts):
    assert split_texts(texts).as_lists() == [split_texts([text]).as_lists()[0] for text in texts]


def test_a_foreign_table_that_has_english_words_too_goes_by_its_own_order():
    foreign = ["".join(letters) for letters in product("qxzjkvw", repeat=3)]
    words = [*foreign, *(word for word in stores.open().words[:12_000] if word not in foreign)]
    frequencies = Frequencies(stores.from_array(words, np.ones((len(words), 2))))
    assert not frequencies.is_english and "qqq" in frequencies.stop_words and "the" not in frequencies.stop_words
    assert Frequencies(stores.open()).is_english
