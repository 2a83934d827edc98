"""A model's token embeddings in safetensors, with the words from its tokenizer.

The safetensors library is not used: it cannot stream rows, read from an archive, or give bfloat16 to NumPy.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError, counted, quoted
from setlang.formats.batch import Batch
from setlang.formats.entries import DOWNLOAD_AGAIN, Entry
from setlang.formats.vectors import npy
from setlang.formats.vectors.word_lists import TOKENIZER, labelled, parse_json, with_words, words_in_json

_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I8": "i1", "I32": "<i4", "I64": "<i8"}
_INPUT_EMBEDDINGS = re.compile(
    r"(^|\.)(word_embeddings|embed_tokens|tok_embeddings|token_embedding|tokens_embed|embed_in|wte|shared|embeddings?)(\.weight)?$"
)
_MOST_HEADER_BYTES = 100 << 20


def is_safetensors(entry: Entry) -> bool:
    return entry.head[4:10] == b'\0\0\0\0{"'


def _tensors(entry: Entry) -> dict[str, tuple[Entry, npy.RawArray]]:
    with entry.open() as stream:
        size = int.from_bytes(stream.read(8), "little")
        try:
            header = json.loads(stream.read(min(size, _MOST_HEADER_BYTES)))
            return {
                name: (
                    entry,
                    npy.RawArray(
                        8 + size + abs(int(tensor["data_offsets"][0])),
                        tuple(map(int, tensor["shape"])),
                        np.dtype(_TYPES[tensor["dtype"]]),
                    ),
                )
                for name, tensor in header.items()
                if name != "__metadata__" and tensor["dtype"] in _TYPES
            }
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
            raise SetlangError(f"{entry.label} has a truncated or damaged header", DOWNLOAD_AGAIN) from error


def read(files: list[Entry]) -> Iterator[Batch]:
    """Read the embeddings from whichever of a model's files has them."""
    files[0].context.options.allow(f"the tensors of {files[0].label}", "vector_column", "words", "key_column")
    tensors = {name: found for file in files for name, found in _tensors(file).items()}
    matrices = {name: found for name, found in tensors.items() if len(found[1].shape) == 2}
    wanted = files[0].context.options.vector_column
    names = [name for name in matrices if (name == wanted if wanted else _INPUT_EMBEDDINGS.search(name))]
    names = [name for name in names if "shared" in name] or names or ([] if wanted else list(matrices))
    if len(names) != 1:
        raise SetlangError(
            f"cannot tell which tensor of {files[0].label} to read: it has {quoted(list(matrices)) or 'no matrix'}",
            'name one with vector_column="NAME", or --vector-column NAME',
        )
    entry, array = matrices[names[0]]
    blocks = (_from_bfloat16(block) if array.dtype == "<u2" else block for block in npy.blocks(entry, array))
    count, tokenizer = array.shape[0], entry.beside(TOKENIZER)
    if names == ["embeddings"] and not {"mapping", "weights"}.isdisjoint(tensors):
        vectors = _model2vec_rows(
            entry, {name: np.concatenate([*npy.blocks(*found)]) for name, found in tensors.items()}
        )
        count, blocks = len(vectors), (block for block in [vectors])
    if tokenizer is None or entry.context.options.words:
        yield from labelled(entry, count, blocks)
        return

    entry.context.options.refuse(f"the tokens of {tokenizer.label}", "key_column")
    words = _tokens(tokenizer)
    if len(words) > count:
        raise SetlangError(
            f"{tokenizer.label} has {counted(len(words), 'token')}, but {entry.label} has {counted(count, 'vector')}"
        )
    if len(words) < count:
        entry.context.remarks.add(
            f"left out the last {counted(count - len(words), 'row')}, which the tokenizer has no tokens for"
        )
    for batch in with_words(words, blocks):
        yield Batch(batch.keys, batch.vectors[: len(batch.keys)])


def _model2vec_rows(entry: Entry, tensors: dict[str, Any]) -> Floats:
    """model2vec can let tokens share rows, and keeps each token's weight apart."""
    try:
        rows = tensors["embeddings"][tensors.get("mapping", slice(None))].astype(np.float32)
        rows *= tensors.get("weights", np.ones(1))[:, None]
    except (IndexError, ValueError) as error:
        raise SetlangError(f"the tensors of {entry.label} do not fit together") from error
    return np.asarray(rows)


def _from_bfloat16(block: Any) -> Floats:
    values: Floats = (block.astype("<u4") << 16).view("<f4")
    return values


def _tokens(tokenizer: Entry) -> list[str]:
    """The tokens by row. One marked as starting or ending a word is keyed as that word, and any other as ##piece."""
    data = parse_json(tokenizer)
    try:
        vocabulary = data["model"]["vocab"]
        if isinstance(vocabulary, list):
            vocabulary = {token: row for row, (token, _) in enumerate(vocabulary)}
        added = {token["content"]: token["id"] for token in data.get("added_tokens") or ()}
        tokens = words_in_json(tokenizer, vocabulary | added)
        word_end = data["model"].get("end_of_word_suffix") or ""
        steps = json.dumps([data.get(step) for step in ("pre_tokenizer", "decoder")], ensure_ascii=False)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise SetlangError(f"{tokenizer.label} is not a Hugging Face tokenizer") from error
    if not word_end and any(token.endswith("</w>") for token in tokens):
        word_end = "</w>"
    if "ByteLevel" in steps:
        texts = _from_byte_level(tokens)
    elif "▁" in steps or word_end:
        texts = [token.replace("▁", " ") for token in tokens]
    else:
        return tokens
    return [token if token in added else _key_of(text, str(word_end)) for token, text in zip(tokens, texts)]


def _from_byte_level(tokens: list[str]) -> list[str]:
    """GPT-2 spells each byte that has no visible character as one from 256 up."""
    visible = {*range(33, 127), *range(161, 173), *range(174, 256)}
    hidden = [byte for byte in range(256) if byte not in visible]
    bytes_of = dict(enumerate(hidden, 256))
    return [
        token.translate(bytes_of).encode("latin-1", "replace").decode(errors="backslashreplace") for token in tokens
    ]


def _key_of(text: str, word_end: str) -> str:
    word = text.removesuffix(word_end) if word_end else text.removeprefix(" ")
    return word if word and word != text else f"##{text}"
