"""Whole texts: their affinity to a set, and their similarity to each other."""

from setlang.engine import word_lists
from setlang.errors import KindError, SetlangError, counted, warn
from setlang.language.columns import Column, paired
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.lexicon.scoring import affinities
from setlang.results.values import Table, joined
from setlang.similarity.methods import Method, Part, Settings
from setlang.similarity.pairs import similarities, token_matches
from setlang.similarity.static_tokens import StoreTokens
from setlang.similarity.tokens import TokenSource


@builtin('score(["I got laid off and can\'t pay rent", "We walked to the lake"], {layoffs, rent, debt, bills})')
def score(session: Session, texts: list[str], S: WordSet) -> Table:
    """Each text's affinity to a set from 0 to 1, with the words that earned it. S is read as soft(S).

    The score is a mean over the text's words, stop words aside, so a text gains nothing by being long.
    A column from `read` keeps its table's other columns. A text with no known word has no score.
    """
    graded = S.soft()
    with session.reading() as executor:
        if executor.store.traits.encoder:
            raise SetlangError(
                f"score needs word vectors, and {executor.store.name} holds documents",
                "use nearest to search them",
            )
        scores, evidence = affinities(
            executor.store, texts, executor.score(graded.plan).exact, word_lists.entries(executor.vocabulary, S.plan)
        )
    if unknown := sum(value is None and bool(text.strip()) for text, value in zip(texts, scores)):
        warn(f"{counted(unknown, 'text')} had no known word, and so no score")
    table = texts.with_other_columns() if isinstance(texts, Column) and texts.is_whole else {"text": list(texts)}
    columns = joined(table, {"score": scores, "words": evidence})
    return Table(columns, bars=list(columns)[-2])


def token_source(session: Session) -> TokenSource:
    return session.encoder or StoreTokens(session.store)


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
