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
    members = np.all([np.linalg.norm(p @ vectors, axis=0) >= 0.8 for p in included], axis=0)
    kept = vectors[:, members & (spreads <= 1.1 * spreads.min() + 1e-6)]
    rest = complement(union(*excluded)) if excluded else np.eye(len(vectors))
    return eigenspace(rest @ kept @ kept.T @ rest, lambda values: values >= 0.3**2)


def memberships(p, vectors):
    vectors = np.asarray(vectors, float)
    return np.linalg.norm(vectors @ p, axis=1) / np.linalg.norm(vectors, axis=1)
