"""A set as a list of words: `|` unites, `&` intersects and `~` removes, as with written sets."""

from collections.abc import Callable, Hashable

from setlang.engine.vocabulary import Vocabulary
from setlang.plans.normal_form import AllOf, AnyOf, Form, Listed, Not
from setlang.plans.plan import Plan, Words, word_lists
from setlang.plans.rewriting import normal_form
from setlang.plans.traversal import Recipe, solve

# What tells one entry from another: the row that it finds, which its other spellings share, or else its text.
_Identities = frozenset[Hashable]


def members(vocabulary: Vocabulary, plan: Plan) -> list[str]:
    """The known words of the list, in written order. A complement has all the store's other words."""
    form = normal_form(plan)
    if isinstance(form, Not):
        barred = _identities(vocabulary, form.operand)
        store = vocabulary.store
        pairs = (pair for rows in store.row_blocks() for pair in zip(store.keys_at(rows), rows.tolist()))
        return [word for word, row in pairs if row not in barred]
    lists, is_member = _wanted(vocabulary, plan)
    return list(filter(is_member, vocabulary.members(lists).words))


def entries(vocabulary: Vocabulary, plan: Plan) -> list[str]:
    """The list as it was written, with its wildcards and the words that have no vectors."""
    lists, is_member = _wanted(vocabulary, plan)
    found = []
    for word in dict.fromkeys(word for listed in lists for word in listed.words):
        matches = vocabulary.matches_of(word)
        # A wildcard that has lost some of its words can only be written as those that are left.
        is_whole = is_member(word) and all(map(is_member, matches))
        found += [word] if is_whole else [match for match in matches if is_member(match)]
    return list(dict.fromkeys(found))


def _wanted(vocabulary: Vocabulary, plan: Plan) -> tuple[list[Words], Callable[[str], bool]]:
    """The lists that are not complemented, and a test of whether one of their words is in the whole."""
    form = normal_form(plan)
    is_complement = isinstance(form, Not)
    found = _identities(vocabulary, form.operand if isinstance(form, Not) else form)
    lists = [listed for listed, negated in word_lists(plan) if not negated]
    written = {word: identity for listed in lists for word, identity in _identified(vocabulary, listed).items()}
    return lists, lambda word: word in written and (written[word] in found) != is_complement


def _identified(vocabulary: Vocabulary, listed: Words) -> dict[str, Hashable]:
    known = vocabulary.members([listed])
    texts: dict[str, Hashable] = {word: word.casefold() for word in (*listed.words, *known.words)}
    return texts | {word: row for word, row in zip(known.words, known.rows.tolist()) if row >= 0}


def _identities(vocabulary: Vocabulary, root: Form) -> _Identities:
    def recipe(form: Form) -> Recipe[Form, _Identities]:
        if isinstance(form, Listed):
            return [], lambda _: frozenset(_identified(vocabulary, form.words).values())
        if isinstance(form, AnyOf):
            return form.operands, lambda inputs: frozenset().union(*inputs)
        assert isinstance(form, AllOf)
        count = len(form.wanted)

        def finish(inputs: list[_Identities]) -> _Identities:
            return frozenset.intersection(*inputs[:count]).difference(*inputs[count:])

        return [*form.wanted, *form.excluded], finish

    return solve(root, recipe)
