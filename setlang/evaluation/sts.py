"""Semantic textual similarity: correlate within each file, average a folder's files, then average the folders."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from setlang import progress
from setlang.errors import SetlangError, counted
from setlang.formats.options import Options
from setlang.formats.tables.reading import read_table
from setlang.language.builtins.texts import token_source
from setlang.language.session import Session
from setlang.results.values import Table
from setlang.similarity.methods import Method, Settings
from setlang.similarity.pairs import score_pairs
from setlang.similarity.static_tokens import StoreTokens

_PLAIN: list[Method] = ["subspace_johnson", "subspace_bertscore", "bertscore", "dynamax", "mean_cosine"]
_METHODS = [
    Settings(),
    *(Settings(method) for method in _PLAIN),
    Settings("johnson"),
    Settings("jaccard"),
    *(Settings(method, whiten=True) for method in _PLAIN),
]


def _groups(path: Path) -> dict[str, list[Path]]:
    if not path.is_dir():
        return {path.stem: [path]}
    groups: dict[str, list[Path]] = {}
    for file in sorted(path.rglob("*.tsv")):
        groups.setdefault(file.parent.name or path.resolve().name, []).append(file)
    if not groups:
        raise SetlangError(f"there are no .tsv files in {path}")
    # The paper's table is of the yearly sets. STS-B, which repeats their pairs, is run by naming it.
    return {name: files for name, files in groups.items() if re.fullmatch(r"STS\d\d", name, re.IGNORECASE)} or groups


def _pairs(file: Path, options: Options | None) -> tuple[list[float], list[str]]:
    table = read_table(file, options=options, needs_columns=True)
    if len(table.names) != 3:
        raise SetlangError(f"{file} has {counted(len(table.names), 'column')}, but needs three: a score and two texts")
    rated = [row for row in zip(*map(table.texts, table.names)) if row[0].strip()]
    for rating, *_ in rated:
        if not re.fullmatch(r"\s*[-+]?\d*[.,]?\d+\s*", rating):
            raise SetlangError(f'{file} has "{rating[:40]}" in its first column, which must hold the scores')
    if len({float(rating.replace(",", ".")) for rating, *_ in rated}) < 2:
        raise SetlangError(f"{file} needs pairs with different scores")
    return [float(row[0].replace(",", ".")) for row in rated], [row[side] for side in (1, 2) for row in rated]


def _correlations(ratings: list[float], scores: list[float]) -> tuple[float, float]:
    from scipy import stats

    if len(set(scores)) < 2:
        return 0, 0
    return 100 * stats.pearsonr(ratings, scores).statistic, 100 * stats.spearmanr(ratings, scores).statistic


def evaluate(session: Session, path: Path, options: Options | None = None) -> Table:
    groups = _groups(path)
    results: dict[str, list[Any]] = {name: [] for name in groups}
    count = unscored = 0
    with session.reading(), progress.bar("scoring", sum(map(len, groups.values())), "file") as advance:
        source = token_source(session)
        for name, file in ((name, file) for name, files in groups.items() for file in files):
            ratings, texts = _pairs(file, options)
            plain = source.tokens(texts)
            tokens = {False: plain, True: source.whitened(plain)}
            # An encoder has one way to read a text, and is too slow to run twice.
            own = Settings().tokens(source, texts) if isinstance(source, StoreTokens) else tokens[True]
            scores = [score_pairs(tokens[one.whitened] if one.is_papers else own, one) for one in _METHODS]
            results[name].append([_correlations(ratings, [score or 0 for score in column]) for column in scores])
            count, unscored = count + len(ratings), unscored + scores[0].count(None)
            advance(1)
    means = {name: np.mean(files, axis=0) for name, files in results.items()}
    overall = np.mean(list(means.values()), axis=0)
    columns = {
        "method": [f"{one.method} (whitened)" if one.whiten else one.method for one in _METHODS],
        **{name: mean[:, 0].tolist() for name, mean in means.items() if len(means) > 1},
        "Pearson": overall[:, 0].tolist(),
        "Spearman": overall[:, 1].tolist(),
    }
    note = f"{counted(count, 'pair')}; {unscored:,} with no known word count as 0"
    if len(means) > 1:
        note += "; the columns for each set are Pearson's"
    return Table(columns, notes=[note], decimals=1)
