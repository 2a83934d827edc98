"""Compares set queries with the same wish written as plain text, over every pair of kinds and every material."""

from itertools import combinations

import setlang

ev = setlang.Evaluator("catalogue.setv")
everything = ev.eval('nearest({"product"}, k=1000, show=["kind", "material"])')
QUERIES = {
    "plain text": "vec($text)",
    "set query": "soft(({$a} | {$b}) & ~{$unwanted})",
}
for name, query in QUERIES.items():
    top = []
    for a, b in combinations(sorted(set(everything["kind"])), 2):
        for unwanted in sorted(set(everything["material"])):
            params = {"a": a, "b": b, "unwanted": unwanted, "text": f"{a} or {b}, not {unwanted}"}
            rows = ev.eval(f'nearest({query}, show=["kind", "material"])', params).to_records()
            top += [
                (row["material"] == unwanted, row["kind"] in (a, b) and row["material"] != unwanted) for row in rows
            ]
    leaked, right = (sum(column) / len(top) for column in zip(*top))
    print(f"{name}: {leaked:.0%} of the top ten have the unwanted material, and {right:.0%} are right")
