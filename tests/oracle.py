"""The contract, computed another way: with explicit projector matrices, and nothing from setlang."""

import numpy as np


def eigenspace(matrix, keep):
    values, vectors = np.linalg.eigh(matrix)
    chosen = vectors[:, keep(values)]
    return chosen @ chosen.T


def span(vectors):
    units = np.asarray(vectors, float) / np.linalg.norm(np.asarray(vectors, float), axis=1, keepdims=True)
    return np.linalg.pinv(units, rtol=1e-6) @ units


def complement(p):
    return np.eye(len(p)) - p


def union(*projectors):
    return eigenspace(sum(projectors), lambda values: values > 1e-10)


def strict(p, q, degrees=0):
    return eigenspace((p + q) / 2, lambda values: values >= np.cos(np.radians(degrees) / 2) ** 2 - 1e-11)


def plain(included, excluded=()):
    values, vectors = np.linalg.eigh(sum(included) / len(included))
    spreads = np.arccos(np.sqrt(values.clip(0, 1)))
    kept = []
    for place in np.argsort(spreads)[: np.count_nonzero(spreads <= 1.1 * spreads.min() + 1e-6)]:
        pulls = np.array([p @ vectors[:, place] for p in included])
        # The nearest direction needs each operand to agree with the sum of the others, and the rest with each.
        others = [[sum(pulls) - pull] if not kept else np.delete(pulls, at, 0) for at, pull in enumerate(pulls)]
        if len(pulls) == 1 or all(pull @ other > 1e-6 for pull, some in zip(pulls, others) for other in some):
            kept.append(vectors[:, place])
    kept = np.reshape(kept, (-1, len(vectors))).T
    rest = complement(union(*excluded)) if excluded else np.eye(len(vectors))
    return eigenspace(rest @ kept @ kept.T @ rest, lambda values: values >= 0.3**2)


def memberships(p, vectors):
    vectors = np.asarray(vectors, float)
    return np.linalg.norm(vectors @ p, axis=1) / np.linalg.norm(vectors, axis=1)


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def fits(vectors, seeds):
    """Every row's fit to the list of the rows `seeds`, as docs/soft.md gives it, for a store that is not English."""
    rows, seeds = unit(vectors), list(seeds)
    (size, dim), n = rows.shape, len(seeds)
    mean = rows.sum(axis=0) / (size + 1)
    covariance = (rows - mean).T @ (rows - mean) / size
    variances, axes = np.linalg.eigh(covariance)
    shares = (size * variances / variances.mean() + dim) / (size + dim)
    w = axes @ np.diag((shares + 0.5) ** (-0.3 * (1 - 1 / n))) @ axes.T
    w /= np.sqrt(np.trace(w @ covariance @ w))
    effective_dim = 1 / np.sum((w @ covariance @ w) ** 2)

    x = unit((rows[seeds] - min(1, 1.6 * np.linalg.norm(mean)) * (1 - 0.5 / n) * mean) @ w)
    u = unit(np.linalg.solve(x.T @ x + 0.3 * n * np.eye(dim), x.sum(axis=0)))
    sides = max(0, 1 / n - 1 / 10) * min(1, effective_dim / 200) * (span(x) - np.outer(u, u))

    def raw(units):
        z = (units - mean) @ w
        return z @ u - np.vecdot(z @ sides, z)

    common = rows[np.argsort(rows @ rows.mean(axis=0))[:5000]].mean(axis=0)
    background = max(0, raw(common))
    seed_fit = (rows[seeds].mean(axis=0) - mean) @ w @ u - background
    return (raw(rows) - background) * 0.5 / np.clip(seed_fit, 0.2, 0.5)


def both(*fits):
    return np.prod((np.array(fits) + 0.15).clip(0), axis=0) ** (1 / len(fits)) - 0.15


def unless(a, b):
    return a - 0.8 * (b - 0.2 * a - 0.06).clip(0)


def graded_membership(fits):
    return (1 + np.sin(np.arctan((fits - 0.3) / 0.2))) / 2


def default_similarity(frequent, store, a, b):
    """Recall and precision for two lists of words, as docs/sentences.md gives them, in an English store."""
    zipf = 1 / np.arange(1, len(frequent) + 1)
    probabilities = dict(zip(frequent, zipf / zipf.sum()))
    common = store.vectors(frequent[:5000]).astype(float)
    moment = (common.T * zipf[:5000]) @ common / zipf[:5000].sum()
    energies, axes = np.linalg.eigh(moment)
    dim = len(moment)

    def blended(word):
        stem = next(
            (word.removesuffix(end) for end in ("ies", "ied", "ing", "ed", "es", "s") if word[2:].endswith(end)), ""
        )
        bases = [base for base in (stem, stem + "e", stem[:-1], stem + "y") if stem and base in probabilities]
        own, *others = store.vectors([word, *bases])
        cosines = [unit(own[None])[0] @ unit(other[None])[0] for other in others]
        return (own + others[np.argmax(cosines)]) / 2 if max(cosines, default=0) > 0.5 else own

    def tokens(words):
        whitened = np.array([blended(word) for word in words]) @ axes / np.sqrt(energies + 0.03 * energies.mean())
        rarity = np.array([3e-4 / (3e-4 + probabilities[word]) for word in words])
        return unit(whitened) * np.sqrt(rarity * np.linalg.norm(whitened, axis=1))[:, None]

    def projector(x):
        return x.T @ x @ np.linalg.inv(x.T @ x + np.sum(x * x) / dim * np.eye(dim))

    def coverage(x, y):
        own, other = (np.sqrt(np.vecdot(unit(x) @ projector(text), unit(x))) for text in (x, y))
        chance = np.sqrt(np.trace(projector(y)) / dim) * min(1, len(y) / 200)
        got, luck = (np.average(np.minimum(1, level / own), weights=np.vecdot(x, x)) for level in (other, chance))
        return max(0, (got - luck) / (1 - luck))

    return coverage(tokens(a), tokens(b)), coverage(tokens(b), tokens(a))
