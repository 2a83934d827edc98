"""Simulates a review: a set's own words decide on the first 20 suggestions, and the rest are ranked again.

It takes the same arguments as retrieval.py, and prints the MAP of the words that are left to find.
"""

from statistics import geometric_mean, mean

from retrieval import FAMILIES, family_files, open_store, parser

import setlang
from setlang.evaluation.concept_sets import read_sets
from setlang.evaluation.concepts import DEPTH

JUDGED = 20
OPTIONS = {"accept": ["accept"], "reject": ["reject"], "both": ["accept", "reject"]}


def average_precision(ranking, targets):
    ranks = [place for place, word in enumerate(ranking, 1) if word in targets]
    return sum(found / place for found, place in enumerate(ranks, 1)) / len(targets)


def review(ev, words, seed_count):
    """The average precision with no feedback and then with each option, or None if nothing is left to find."""
    seeds, targets = ev.set(words[:seed_count]), set(words[seed_count:])
    judged = ev.call("expand", seeds, JUDGED).words
    if not (left := targets.difference(judged)):
        return None
    verdicts = {"accept": [word for word in judged if word in targets]}
    verdicts["reject"] = [word for word in judged if word not in targets]
    rankings = [
        ev.call("expand", seeds, DEPTH, **{name: verdicts[name] for name in names}).words
        for names in ([], *OPTIONS.values())
    ]
    return [average_precision([word for word in ranking if word not in judged], left) for ranking in rankings]


def gains(ev, sets, seed_count):
    store = ev.store
    rows = [store.lookup(words) for words in sets]
    known = [list(dict.fromkeys(store.keys_at(some[some >= 0]))) for some in rows]
    reviews = [review(ev, words, seed_count) for words in known if len(words) > seed_count]
    without, *others = map(mean, zip(*filter(None, reviews)))
    return [precision / without for precision in others]


def main():
    arguments = parser().parse_args()
    print(f"| MAP over that with no feedback | {' | '.join(OPTIONS)} |\n|---|" + "--:|" * len(OPTIONS))
    for name in arguments.stores:
        ev = setlang.Evaluator(open_store(name, arguments))
        by_family = [gains(ev, read_sets(*family_files(family, arguments))[0], arguments.seeds) for family in FAMILIES]
        print(f"| {name} | " + " | ".join(f"{geometric_mean(one):.2f}" for one in zip(*by_family)) + " |", flush=True)


if __name__ == "__main__":
    main()
