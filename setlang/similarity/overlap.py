"""The overlap of two texts' sets of tokens, as baselines that use no vectors."""


def johnson(first: set[str], second: set[str]) -> float:
    return len(first & second) * (1 / len(first) + 1 / len(second))


def jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)
