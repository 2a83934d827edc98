"""The table of similarity methods, and a caller's choice among them."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from setlang.algebra.arrays import Floats
from setlang.similarity.batches import Match, f_score
from setlang.similarity.bertscore import nearest_tokens
from setlang.similarity.default import mean_coverage, soft_span_memberships
from setlang.similarity.dynamax import dynamax
from setlang.similarity.mean_cosine import mean_cosine
from setlang.similarity.overlap import jaccard, johnson
from setlang.similarity.subspace_measures import span_memberships, subspace_bertscore, subspace_johnson
from setlang.similarity.tokens import Tokens, TokenSource

Method = Literal[
    "subspace",
    "subspace_johnson",
    "subspace_bertscore",
    "bertscore",
    "dynamax",
    "mean_cosine",
    "johnson",
    "jaccard",
]
Part = Literal["f", "precision", "recall"]


class Matching(NamedTuple):
    """A method that matches token by token, and how it makes one score of the two directions."""

    match: Callable[[Floats, int, bool], Match]
    combine: Callable[[Match], Floats]
    weighted: bool = True


MATCHINGS = {
    "subspace": Matching(soft_span_memberships, mean_coverage),
    "subspace_johnson": Matching(span_memberships, subspace_johnson),
    "subspace_bertscore": Matching(span_memberships, subspace_bertscore),
    "bertscore": Matching(nearest_tokens, f_score, weighted=False),
}
POOLINGS = {"dynamax": dynamax, "mean_cosine": mean_cosine}
OVERLAPS = {"johnson": johnson, "jaccard": jaccard}


class Settings(NamedTuple):
    """None leaves a choice to the method."""

    method: Method = "subspace"
    part: Part | None = None
    weights: bool | None = None
    whiten: bool | None = None

    @property
    def whitened(self) -> bool:
        return self.method == "subspace" if self.whiten is None else self.whiten

    def tokens(self, source: TokenSource, texts: Sequence[str]) -> Tokens:
        return source.whitened(source.tokens(texts)) if self.whitened else source.tokens(texts)

    def match(self, batch: Floats, split: int) -> Match:
        matching = MATCHINGS[self.method]
        return matching.match(batch, split, matching.weighted if self.weights is None else self.weights)

    def score(self, batch: Floats, split: int) -> Floats:
        if self.method in POOLINGS:
            return POOLINGS[self.method](batch, split)
        match = self.match(batch, split)
        if self.part is None:
            return MATCHINGS[self.method].combine(match)
        return {"precision": match.precision, "recall": match.recall, "f": f_score(match)}[self.part]
