"""The vectors of a spaCy model, read without importing spaCy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgpack
import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError
from setlang.formats.batch import Batch
from setlang.formats.entries import DOWNLOAD_AGAIN, Entry
from setlang.formats.remarks import Remarks
from setlang.formats.vectors import npy
from setlang.formats.vectors.word_lists import parse_json

# An md model has over 20 keys for each row, and an lg model two at most.
_MOST_KEYS_A_ROW = 10
# spaCy keys these strings by their number in its table of symbols, and not by their hash.
_SYMBOL_RUNS = {
    1: """IS_ALPHA IS_ASCII IS_DIGIT IS_LOWER IS_PUNCT IS_SPACE IS_TITLE IS_UPPER LIKE_URL LIKE_NUM LIKE_EMAIL
        IS_STOP IS_OOV_DEPRECATED IS_BRACKET IS_QUOTE IS_LEFT_PUNCT IS_RIGHT_PUNCT IS_CURRENCY""",
    64: """ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB ENT_TYPE HEAD
        SENT_START SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ
        SYM VERB X EOL SPACE""",
    380: """PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME PERCENT MONEY
        QUANTITY ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux auxpass cc ccomp complm conj
        cop csubj csubjpass dep det dobj expl hmod hyph infmod intj iobj mark meta neg nmod nn npadvmod nsubj
        nsubjpass num number oprd obj obl parataxis partmod pcomp pobj poss possessive preconj prep prt punct
        quantmod relcl rcmod root xcomp acl ENT_KB_ID MORPH ENT_ID IDX _""",
}


def read(key2row: Entry) -> Iterator[Batch]:
    key2row.context.options.allow("a spaCy model")
    vectors, strings = key2row.beside("vectors"), key2row.beside("strings.json")
    if vectors is None or strings is None:
        raise SetlangError(f"{key2row.label} needs the files vectors and strings.json beside it")
    names = {number: name for first, run in _SYMBOL_RUNS.items() for number, name in enumerate(run.split(), first)}
    try:
        rows = msgpack.unpackb(key2row.read(), strict_map_key=False)
        names.update(_by_hash(parse_json(strings)))
        keys = [(names.get(key), int(row)) for key, row in rows.items()]
    except (ValueError, TypeError, AttributeError) as error:
        raise SetlangError(f"the spaCy vocabulary beside {key2row.label} is damaged", DOWNLOAD_AGAIN) from error
    return shared_rows(key2row.label, keys, npy.blocks(vectors), key2row.context.remarks)


def shared_rows(
    label: str, keys: list[tuple[str | None, int]], blocks: Iterable[Floats], remarks: Remarks
) -> Iterator[Batch]:
    """Batches from keys that may share rows. A row is shown by its first key, in lower case if it has that too."""
    if not keys:
        raise SetlangError(
            f"{label}: this spaCy model has no word vectors",
            "use an lg model that is not floret; setlang fetch lists some",
        )
    by_row: dict[int, list[str]] = defaultdict(list)
    for key, row in keys:
        if key is not None:
            by_row[row].append(key)
    if nameless := len(keys) - sum(map(len, by_row.values())):
        remarks.add(f"left out {nameless:,} keys whose strings the model does not have")
    if len(keys) > _MOST_KEYS_A_ROW * len(by_row):
        remarks.add("its table is pruned, so most words have another word's vector; an lg model has their own")
    start = 0
    for block in blocks:
        used = [row for row in range(start, start + len(block)) if row in by_row]
        groups = [by_row.pop(row) for row in used]
        for group in groups:
            if len(group) > 1 and (lower := group[0].lower()) in group:
                group.insert(0, group.pop(group.index(lower)))
        if used:
            yield Batch([group[0] for group in groups], block[np.array(used) - start], [group[1:] for group in groups])
        start += len(block)
    if by_row:
        raise SetlangError(f"{label} names rows that the model's vectors do not have", DOWNLOAD_AGAIN)


def _by_hash(strings: list[str]) -> Iterator[tuple[int, str]]:
    """Pair each string with its MurmurHash64A, seed 1, hashing all those of one length at once."""
    by_length: dict[int, list[str]] = defaultdict(list)
    for string in strings:
        by_length[len(string.encode())].append(string)
    multiplier = 0xC6A4A7935BD1E995
    for length, group in by_length.items():
        padded = np.zeros((len(group), length + 8 - length % 8), np.uint8)
        padded[:, :length] = np.frombuffer("".join(group).encode(), np.uint8).reshape(len(group), length)
        *chunks, tail = padded.view("<u8").T
        hashes = np.full(len(group), 1 ^ length * multiplier % 2**64, np.uint64)
        for chunk in chunks:
            mixed = chunk * multiplier
            hashes = (hashes ^ (mixed ^ mixed >> 47) * multiplier) * multiplier
        if length % 8:
            hashes = (hashes ^ tail) * multiplier
        hashes = (hashes ^ hashes >> 47) * multiplier
        yield from zip((hashes ^ hashes >> 47).tolist(), group)
