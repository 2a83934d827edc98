"""The similarity of texts to each other."""

from setlang.documents.encoders import WordVectors
from setlang.documents.model import Encoder
from setlang.errors import KindError, SetlangError
from setlang.language.columns import paired
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.results.values import Table
from setlang.similarity.methods import Method, Part, Settings
from setlang.similarity.pairs import similarities, token_matches
from setlang.similarity.static_tokens import StoreTokens
from setlang.similarity.tokens import TokenSource


def token_source(session: Session) -> TokenSource:
    if (encoder := session.encoder) is None or isinstance(encoder, WordVectors):
        return StoreTokens(session.store if encoder is None else encoder.store)
    if not isinstance(encoder, Encoder):
        raise SetlangError(
            "an encoder that is a function has no tokens to compare", "use a model's name, or word vectors"
        )
    return encoder


@builtin('similarity("A man is playing a guitar", "Someone performs on an instrument")')
def similarity(
    session: Session,
    a: str | list[str],
    b: str | list[str],
    method: Method = "subspace",
    part: Part | None = None,
    weights: bool | None = None,
    whiten: bool | None = None,
) -> float | list[float | None] | None:
    """The similarity of two texts, or pairwise of two lists. The default method scores from 0 to 1.

    `part` asks for the "recall" (of a in b), "precision" or "f". `weights` turns the weighting of
    tokens on or off, and `whiten` the default method's treatment of the vectors.
    """
    if isinstance(a, str) != isinstance(b, str):
        raise KindError("similarity takes two texts or two lists, not one of each")
    firsts, seconds = paired(*([texts] if isinstance(texts, str) else texts for texts in (a, b)))
    with session.reading():
        scores = similarities(token_source(session), firsts, seconds, Settings(method, part, weights, whiten))
    return scores[0] if isinstance(a, str) else scores


@builtin('compare("A man is playing a guitar", "Someone performs on an instrument")')
def compare(
    session: Session,
    a: str,
    b: str,
    method: Method = "subspace",
    weights: bool | None = None,
    whiten: bool | None = None,
) -> Table:
    """Why two texts score as they do: each token's share of its text's weight, and its membership in the other text."""
    with session.reading():
        tokens, match = token_matches(token_source(session), a, b, Settings(method, None, weights, whiten))
    if match is None:
        raise SetlangError("there is nothing to compare: a text is empty or has no known word")
    first, second = tokens.texts
    columns = {
        "text": ["a"] * len(first) + ["b"] * len(second),
        "token": [tokens.labels[number] for number in first + second],
        "weight": match.weights[0].tolist(),
        "membership": match.memberships[0].tolist(),
    }
    return Table(
        columns,
        bars="membership",
        notes=[f"b covers {match.recall[0]:.3f} of a, and a covers {match.precision[0]:.3f} of b"],
    )
