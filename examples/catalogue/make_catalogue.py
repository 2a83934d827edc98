"""Writes catalogue.csv: made-up products, with each title's true kind and material beside it."""

import csv
import random
from itertools import product

KINDS = ["jacket", "coat", "boots", "gloves", "bag", "hat", "skirt", "trousers"]
MATERIALS = ["leather", "wool", "cotton", "denim", "silk", "nylon"]
COLOURS = ["black", "brown", "navy", "green", "red", "grey"]
TITLES = ["{colour} {material} {kind}", "{style} {kind} in {colour} {material}", "{style} {material} {kind}, {colour}"]
STYLES = ["classic", "lightweight", "vintage", "everyday", "winter", "handmade"]

generator = random.Random(0)
with open("catalogue.csv", "w", newline="") as stream:  # noqa: PTH123
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["title", "kind", "material", "price"])
    for kind, material, colour in product(KINDS, MATERIALS, COLOURS):
        title = generator.choice(TITLES).format(
            kind=kind, material=material, colour=colour, style=generator.choice(STYLES)
        )
        writer.writerow([title.capitalize(), kind, material, generator.randrange(15, 250, 5)])
