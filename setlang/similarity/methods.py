"""The table of similarity methods, and a caller's choice among them."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from setlang.algebra.arrays import Floats, Rows
from setlang.similarity.batches import Match, f_score
from setlang.similarity.bertscore import nearest_tokens
from setlang.similarity.default import UnknownTokens, mean_coverage, soft_span_memberships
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

    @property
    def is_papers(self) -> bool:
        return self.method != "subspace"

    def tokens(self, source: TokenSource, texts: Sequence[str]) -> Tokens:
        tokens = source.tokens(texts, as_in_paper=self.is_papers)
        return source.whitened(tokens) if self.whitened else tokens

    def match(self, tokens: Tokens, numbers: Rows, split: int) -> Match:
        """Each row of `numbers` is the tokens of a pair."""
        matching, batch = MATCHINGS[self.method], tokens.vectors[numbers]
        weighted = matching.weighted if self.weights is None else self.weights
        if tokens.own_weights is None:
            return matching.match(batch, split, weighted)
        return soft_span_memberships(batch, split, weighted, UnknownTokens(numbers, tokens.own_weights[numbers]))

    def score(self, tokens: Tokens, numbers: Rows, split: int) -> Floats:
        if self.method in POOLINGS:
            return POOLINGS[self.method](tokens.vectors[numbers], split)
        match = self.match(tokens, numbers, split)
        if self.part is None:
            return MATCHINGS[self.method].combine(match)
        return {"precision": match.precision, "recall": match.recall, "f": f_score(match)}[self.part]
