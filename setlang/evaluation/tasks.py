"""Makes retrieval tasks of sets of words."""

from itertools import permutations
from typing import NamedTuple

# A pair of sets is a task only if this many words are in both, and this many in the first alone.
LEAST_OVERLAP = 8
LEAST_TARGETS = 3
MOST_TASKS = 400


class Task(NamedTuple):
    first: list[str]
    second: list[str]
    targets: set[str]
    # For a difference, the words of the second set.
    unwanted: frozenset[str] = frozenset()


def make_tasks(sets: list[list[str]], known: set[str], seed_count: int) -> dict[str, list[Task]]:
    """A set's seeds are the known words among its first few. All its later words are targets, known or not."""
    usable = [
        (seeds, {*seeds, *words[seed_count:]})
        for words in sets
        if len(words) >= seed_count + LEAST_TARGETS
        and (seeds := [word for word in words[:seed_count] if word in known])
    ]
    tasks: dict[str, list[Task]] = {"A": [], "A | B": [], "A & B": [], "A & ~B": []}
    for at, (seeds, words) in enumerate(usable):
        tasks["A"].append(Task(seeds, [], words - {*seeds}))
        other_seeds, other_words = usable[(at + len(usable) // 2) % len(usable)]
        if len(usable) > 1:
            tasks["A | B"].append(Task(seeds, other_seeds, (words | other_words) - {*seeds, *other_seeds}))
    for (at, (seeds, words)), (other, (other_seeds, other_words)) in permutations(enumerate(usable), 2):
        if len(shared := words & other_words) < LEAST_OVERLAP:
            continue
        hidden = {*seeds, *other_seeds}
        both, alone = shared - hidden, words - other_words - hidden
        if min(len(both & known), len(alone & known)) >= LEAST_OVERLAP:
            tasks["A & ~B"].append(Task(seeds, other_seeds, alone, frozenset(other_words - hidden)))
            if at < other:
                tasks["A & B"].append(Task(seeds, other_seeds, both))
    return {
        query: [listed[at * len(listed) // min(len(listed), MOST_TASKS)] for at in range(min(len(listed), MOST_TASKS))]
        for query, listed in tasks.items()
    }
