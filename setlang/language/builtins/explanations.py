"""Showing how a set is put together."""

from setlang.algebra.subspace import principal_angles
from setlang.documents.explanation import Match
from setlang.documents.passages import passages
from setlang.engine.columns import StoreColumns
from setlang.language.builtins.search import id_columns
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.plans import plan as plans
from setlang.plans.plan import Intersection, Plan, Soft, Strict, Words
from setlang.plans.printing import plan_text
from setlang.results.values import Tree
from setlang.stores import Store

_MOST_CLAUSES = 200
_MOST_LEVELS = 12


@builtin('explain(({king, man} | {queen, woman}) & ~{king, queen}, "girl")')
def explain(session: Session, S: WordSet, word: str | int | None = None) -> Tree:
    """The plan of a set, with each clause's rank, the smallest angle across each &, and a word's score in each.

    For a document, given by its id, its path or its text, each clause also has the `match` that `search` finds.
    Each list shows how that is made up: the `meaning` in standard deviations, and any `keywords`.
    """
    word = None if word is None else str(word)
    names = session.plan_names()
    budget = iter(range(_MOST_CLAUSES))

    def clause(plan: Plan, marker: Plan | None, level: int) -> Tree:
        read = S.derived(plans.under(marker, plan))
        text = plan_text(plan, names, most_words=6, depth=2)
        tree = Tree(f"{names[plan]} = {text}" if plan in names else text)
        if not read.plan.graded:
            tree.facts["rank"] = read.rank
        elif isinstance(plan, Words):
            tree.facts["words"] = len(read.words)
        if isinstance(plan, Intersection) and len(plan.operands) == 2 and not read.plan.graded:
            tree.facts.update(_angle(*(S.derived(plans.under(marker, operand)) for operand in plan.operands)))
        if word is not None:
            tree.facts["score"] = read.membership(word if match is None else match.passage)
        if match is not None:
            tree.facts.update(match.facts(plan))
        for operand in plan.operands:
            if level == _MOST_LEVELS or next(budget, None) is None:
                tree.children.append(Tree("..."))
                break
            tree.children.append(clause(operand, plan if isinstance(plan, Soft | Strict) else marker, level + 1))
        return tree

    with session.reading() as executor:
        row = None if word is None or executor.embed is None else _document_row(executor.store, word)
        match = None if row is None else Match(executor, S.plan, row)
        tree = clause(S.plan, None, 0)
        tree.notes = S.notes if match is None else [f'its best passage is "{match.passage}"']
        if word is not None and match is None and executor.embed is not None:
            tree.notes.append("no document has this id, path or text, so it is read as a phrase")
    if word is not None and match is None and S.plan.graded and any(negated for _, negated in plans.word_lists(S.plan)):
        tree.notes.append(
            "in a soft &, an excluded list is judged against the wanted ones, so the parts do not simply multiply"
        )
    return tree


def _document_row(store: Store, name: str) -> int | None:
    """A row of the document with this text, id or path."""
    first_passage = " ".join(next(iter(passages(name)), "").split())
    if (row := int(store.lookup([name, first_passage]).max())) >= 0:
        return row
    columns = store.derived(StoreColumns)
    for cells in map(columns.cells, id_columns(store)):
        if name in cells.distinct:
            return int(columns.rows[cells.numbers == cells.distinct.index(name)][0])
    return None


def _angle(first: WordSet, second: WordSet) -> dict[str, float]:
    # Against a complement, the telling angle is the one to what is excluded.
    sides = [~side if side.complemented else side for side in (first.subspace, second.subspace)]
    angles = principal_angles(*sides)
    return {"angle": round(float(angles[0]), 1)} if len(angles) else {}
