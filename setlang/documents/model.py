"""A Hugging Face model, as a source of sentence vectors and of token vectors."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from logging import ERROR, getLogger
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang import deadline
from setlang.algebra.arrays import Floats
from setlang.algebra.whitening import PrincipalAxes
from setlang.documents.remembering import remembered_array
from setlang.documents.text_encoder import Prefixes, TextEncoder
from setlang.errors import SetlangError
from setlang.extras import require
from setlang.files.paths import cache_folder, stamp, user_path
from setlang.parallel import slices
from setlang.similarity.tokens import RARE, Tokens, weighed
from setlang.stores import frequency
from setlang.texts.weights import rarity

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SHRINKAGE = 10.0
_LONGEST_WINDOW = 512
_TOKENS_IN_BATCH = 2048
# Random texts to fit the whitening on. The long ones teach it what position alone looks like.
_RANDOM_TEXT_LENGTHS = [12] * 250 + [400] * 4


class _Model(NamedTuple):
    network: Any
    tokenizer: Any
    window: int
    is_sentence_model: bool


class _Window(NamedTuple):
    number: int
    text: int
    ids: NDArray[np.int64]
    # The number of the word that each token is part of.
    words: list[int | None]
    vectors: Floats


@contextmanager
def _quietly() -> Iterator[None]:
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    theirs = getLogger("sentence_transformers")
    level = theirs.level
    theirs.setLevel(ERROR)
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        theirs.setLevel(level)
        if bars:
            logging.enable_progress_bar()


class Encoder(TextEncoder):
    """`name` is a model on the Hugging Face hub, or a folder. It is loaded when it is first needed.

    A text's vector is what sentence-transformers gives. Token vectors are the mean of `layers`, where 0 is the
    input embeddings and -1 the last. By default that is the last layer of a sentence model, and the first and
    last of any other.
    """

    characters_at_once = 300_000

    def __init__(self, name: str, *, layers: Sequence[int] | None = None, device: str = "cpu") -> None:
        folder = user_path(name)
        self.name = str(folder.resolve()) if folder.is_dir() else name
        self._layers, self._device = layers, device

    @property
    def stamps(self) -> list[int]:
        files = sorted(filter(Path.is_file, Path(self.name).rglob("*"))) if Path(self.name).is_absolute() else []
        return [number for file in files for number in stamp(file)[:2]]

    @cached_property
    def sentence_model(self) -> Any:
        require("transformers", "or use word vectors, which need no torch and no download: --encoder starter")
        from sentence_transformers import SentenceTransformer

        try:
            with _quietly():
                self._refuse_pickles()
                # Only safetensors, and no code from the repository: neither may run anything.
                settings = {"trust_remote_code": False, "model_kwargs": {"use_safetensors": True}}
                return SentenceTransformer(self.name, device=self._device, **settings).float().eval()
        except (OSError, ValueError, RuntimeError, AssertionError, ImportError, LookupError, TypeError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise SetlangError(f"cannot load the encoder {self.name} on {self._device}: {reason}") from error

    @cached_property
    def _modules(self) -> list[dict[str, str]]:
        """Those that a sentence model lists. Any other model has none."""
        path = self._file("modules.json")
        return list(json.loads(Path(path).read_bytes())) if path else []

    def _refuse_pickles(self) -> None:
        for module in self._modules:
            if module["type"].endswith("Dense") and not self._file(f"{module['path']}/model.safetensors"):
                raise ValueError("its dense layer is saved only as a pickle; save the model again as safetensors")

    def _file(self, name: str) -> str | None:
        from transformers.utils.hub import cached_file

        quiet = {"_raise_exceptions_for_missing_entries": False, "_raise_exceptions_for_connection_errors": False}
        path: str | None = cached_file(self.name, name, **quiet)
        return path

    @property
    def prefixes(self) -> Prefixes:
        prompts = self.sentence_model.prompts

        def first_of(*names: str) -> str:
            return next(filter(None, map(prompts.get, (*names, self.sentence_model.default_prompt_name))), "")

        return Prefixes(first_of("query"), first_of("document", "passage", "corpus"))

    def vectors(self, texts: Sequence[str], prefix: str, *, are_queries: bool) -> Floats:
        encode = self.sentence_model.encode_query if are_queries else self.sentence_model.encode_document
        return np.asarray(encode(_encodable(texts), prompt=prefix, show_progress_bar=False))

    @cached_property
    def model(self) -> _Model:
        """The network under the sentence model, which gives tokens their vectors."""
        first = self.sentence_model[0]
        if not hasattr(first, "auto_model"):
            raise SetlangError(f"{self.name} has no vectors for tokens", "pass it as vectors, and not as an encoder")
        network, depth = first.auto_model, first.auto_model.config.num_hidden_layers
        if self._layers is not None and not (
            self._layers and all(-depth - 1 <= layer <= depth for layer in self._layers)
        ):
            raise SetlangError(f"the layers of {self.name} run from 0 to {depth}")
        return _Model(network, first.tokenizer, min(first.max_seq_length, _LONGEST_WINDOW), bool(self._modules))

    def _windows(self, texts: Sequence[str], layers: Sequence[int]) -> Iterator[_Window]:
        """Run the model. A long text is read in several windows, so nothing is cut off.

        Only windows of equal length share a batch, so there is no padding to waste time on or to leak into a result.
        """
        import torch

        network, tokenizer, size, _ = self.model
        encoded = tokenizer(
            _encodable(texts),
            truncation=True,
            max_length=size,
            return_overflowing_tokens=True,
            return_attention_mask=False,
            return_token_type_ids=False,
        )
        by_length = defaultdict(list)
        for number, ids in enumerate(encoded["input_ids"]):
            by_length[len(ids)].append(number)
        by_length.pop(0, None)
        for length, numbers in by_length.items():
            for part in slices(len(numbers), 1 + _TOKENS_IN_BATCH // length):
                deadline.check()
                batch = np.array([encoded["input_ids"][number] for number in numbers[part]])
                with torch.inference_mode():
                    states = network(torch.from_numpy(batch).to(self._device), output_hidden_states=True).hidden_states
                    means = torch.stack([states[layer] for layer in layers]).mean(0).cpu().numpy()
                for number, ids, vectors in zip(numbers[part], batch, means):
                    yield _Window(
                        number, encoded["overflow_to_sample_mapping"][number], ids, encoded.word_ids(number), vectors
                    )

    def tokens(self, texts: Sequence[str], *, as_in_paper: bool = True) -> Tokens:
        spellings, is_word, is_marker = self._vocabulary
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        numbers: list[list[int]] = [[] for _ in distinct]
        unknown: set[str] = set()
        labels, pieces, blocks = [""], [1], [np.zeros((1, self.model.network.config.hidden_size), np.float32)]
        for _, text, ids, words, vectors in sorted(self._windows(list(distinct), self._token_layers)):
            unknown.update(spellings[token] for token in ids[ids == self.model.tokenizer.unk_token_id])
            if is_word[ids].any():
                # A sentence model was trained to put meaning in its markers too.
                kept = np.flatnonzero(is_word[ids] | (is_marker[ids] & self.model.is_sentence_model)).tolist()
                sizes = Counter(words)
                numbers[text] += range(len(labels), len(labels) + len(kept))
                labels += [spellings[token] for token in ids[kept].tolist()]
                pieces += [0 if words[place] is None else sizes[words[place]] for place in kept]
                blocks.append(vectors[kept])
        ordered = [numbers[distinct[text]] for text in texts]
        flat, lengths = (np.fromiter(values, np.int64) for values in (chain.from_iterable(ordered), map(len, ordered)))
        return Tokens(flat, lengths, labels, np.concatenate(blocks), list(unknown), pieces)

    def whitened(self, tokens: Tokens) -> Tokens:
        probabilities = np.array([self._probabilities.get(label, 0) for label in tokens.labels])
        # A word cut into k pieces counts the square root of k times, not k times.
        weights = rarity(probabilities, RARE) / np.sqrt(np.maximum(tokens.pieces, 1))
        return tokens._replace(vectors=weighed(tokens.vectors @ self._whitener, weights.astype(np.float32)))

    @property
    def _token_layers(self) -> Sequence[int]:
        return self._layers or ([-1] if self.model.is_sentence_model else [1, -1])

    @cached_property
    def _vocabulary(self) -> tuple[list[str], NDArray[np.bool_], NDArray[np.bool_]]:
        """Each token's text, whether it is part of a word, and whether it marks a text's start or end."""
        tokenizer = self.model.tokenizer
        spellings = [text.strip() for text in tokenizer.batch_decode([[token] for token in range(len(tokenizer))])]
        special = np.isin(np.arange(len(spellings)), tokenizer.all_special_ids)
        # U+FFFD is one byte of a longer character.
        is_word = np.array([any(letter.isalnum() or letter == "\ufffd" for letter in text) for text in spellings])
        return spellings, is_word & ~special, special & (np.arange(len(spellings)) != tokenizer.unk_token_id)

    @cached_property
    def _probabilities(self) -> dict[str, float]:
        """Each token's probability: the sum over the frequent words that have it."""
        english, probabilities = frequency.english(), defaultdict[str, float](float)
        encoded = self.model.tokenizer([f" {word}" for word in english], add_special_tokens=False)
        for ids, probability in zip(encoded["input_ids"], english.values()):
            for token in ids:
                probabilities[self._vocabulary[0][token]] += probability
        return probabilities

    @cached_property
    def _whitener(self) -> Floats:
        """Fitted to the model's reading of random words, and so to nothing that is being scored."""

        def fit() -> Floats:
            english, generator = frequency.english(), np.random.default_rng(0)
            words, shares = list(english), np.array(list(english.values()))
            draws = [generator.choice(len(words), length, p=shares) for length in _RANDOM_TEXT_LENGTHS]
            vectors = self.tokens([" ".join(words[at] for at in draw) + "." for draw in draws]).vectors[1:]
            return PrincipalAxes(vectors.astype(np.float64)).whitening(0.5, SHRINKAGE).matrix().astype(np.float32)

        identity = [self.fingerprint, list(self._token_layers), SHRINKAGE, _RANDOM_TEXT_LENGTHS]
        return remembered_array(cache_folder() / "encoders", identity, fit)


def _encodable(texts: Sequence[str]) -> list[str]:
    """Tokenizers refuse lone surrogates."""
    return [text.encode(errors="replace").decode() for text in texts]
