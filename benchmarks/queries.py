"""Queries in a warm process, through Evaluator.eval."""

import difflib
from contextlib import suppress
from functools import partial

import faiss
import numpy as np
from harness import compare, heading
from scipy.linalg import orthogonal_procrustes
from tables import Table, braces, generator, random_batches, seeds, sentence

import setlang
from setlang.language.builtins import BUILTINS
from setlang.plans.rewriting import normal_form
from setlang.scan.operators import unless
from setlang.stores.arrays import in_memory
from setlang.stores.feed import Feed


def compare_nearest(table, job, rank, k=10, prefix=""):
    compare(
        job,
        lambda: seeds(rank),
        lambda words: table.ev.eval(f"nearest({prefix}{braces(words)}, k={k})"),
        NumPy=lambda words: table.nearest(words, k, -1 if prefix else 1),
    )


def soft_in_numpy(table, lists):
    """The same formula in one float32 product. setlang builds the terms, which favours NumPy."""
    with table.ev.session.reading() as executor:
        fits = [executor.fit(normal_form(table.ev.set(words).soft().plan)) for words in lists]
    blocks = [np.vstack([fit.direction, fit.sides]) for fit in fits]
    products = np.concatenate(blocks).astype(np.float32) @ table.units.T
    parts = np.split(products, np.cumsum([len(block) for block in blocks])[:-1])
    a, b, c = (part[0] - np.einsum("ij,ij->j", part[1:], part[1:]) + fit.offset for fit, part in zip(fits, parts))
    return table.top(unless(np.maximum(a, b), c))


def batch_in_numpy(table, lists):
    """One product for all the queries, in blocks of rows so that it fits in memory."""
    bases = np.concatenate([table.basis(words).T for words in lists])
    scores = np.empty((len(lists), len(table.units)), np.float32)
    for start in range(0, len(table.units), 4096):
        products = (bases @ table.units[start : start + 4096].T).reshape(len(lists), 5, -1)
        scores[:, start : start + 4096] = np.einsum("qrn,qrn->qn", products, products)
    return [table.top(row) for row in scores]


def scan(table):
    heading("The scan, on the full table")
    ev = table.ev
    for rank in (1, 5, 10, 20, 50, 100, 250):
        compare_nearest(table, f"top 10 at rank {rank}", rank)
    flat = faiss.IndexFlatIP(table.units.shape[1])
    flat.add(table.units)
    compare(
        "five seeds",
        lambda: seeds(5),
        lambda words: ev.eval(f"nearest({braces(words)})"),
        gensim=table.gensim.most_similar,
        FAISS_flat=lambda words: flat.search(table.of(words).mean(axis=0, keepdims=True), 15),
    )
    compare(
        "1,000 five-word queries at once",
        lambda: [seeds(5) for _ in range(1000)],
        lambda lists: ev.eval(f"nearest([{', '.join(map(braces, lists))}])"),
        rounds=1,
        NumPy=lambda lists: batch_in_numpy(table, lists),
    )


def graded(table, name):
    heading(f"Graded sets, on {name}")
    compare(
        "soft, three lists of ten",
        lambda: [seeds(10) for _ in range(3)],
        lambda lists: table.ev.eval("nearest(soft(({} | {}) & ~{}))".format(*map(braces, lists))),
        NumPy=lambda lists: soft_in_numpy(table, lists),
    )
    compare(
        "expand, five seeds",
        lambda: seeds(5),
        lambda words: table.ev.eval(f"expand({braces(words)})"),
        gensim=lambda words: table.gensim.most_similar(words, topn=100),
    )


def shapes(table):
    heading("Other shapes of query, on the full table")
    ev = table.ev
    for k in (1, 1000, 30_000, len(table.words)):
        compare_nearest(table, f"k = {k:,} at rank 5", 5, k)
    for rank in (1, 5, 20):
        compare_nearest(table, f"complement of rank {rank}", rank, prefix="~")
    for size in (2000, 20_000, 200_000):
        compare(
            f"among {size:,} words",
            lambda size=size: (seeds(5), generator.sample(table.words, size)),
            lambda given: ev.eval("nearest({$seeds}, among=$among)", dict(zip(("seeds", "among"), given))),
            NumPy=lambda given: table.nearest(given[0], among=given[1]),
        )
    compare_nearest(table, "a 1,000-word literal", 1000)
    compare(
        "a 10,000-line script of memberships",
        lambda: [seeds(6) for _ in range(10_000)],
        lambda lines: ev.eval("\n".join(f'"{word}" in {braces(rest)}' for word, *rest in lines)),
        rounds=1,
    )

    def misspelt(words):
        with suppress(setlang.SetlangError):
            ev.eval(braces(words))

    compare(
        "an error for 3,000 unknown words, suggesting for 8",
        lambda: [f"{word}qx" for word in seeds(3000)],
        misspelt,
        rounds=1,
        difflib=lambda words: [difflib.get_close_matches(word, table.words) for word in words[:8]],
    )
    for dim in (50, 101, 768, 1536):
        compare_nearest(
            Table(in_memory(Feed("random", random_batches(200_000, dim)))), f"200,000 random rows of {dim}", 5
        )


def _weat_in_numpy(table, x, y, a, b):
    s = table.of(x + y) @ (table.of(a).mean(axis=0) - table.of(b).mean(axis=0))
    shuffled = np.random.default_rng(0).permuted(np.tile(s, (10_000, 1)), axis=1)
    return (s[: len(x)].mean() - s[len(x) :].mean()) / s.std(), np.mean(
        shuffled[:, : len(x)].sum(1) >= s[: len(x)].sum()
    )


def _without_in_numpy(table, words):
    basis, units = table.basis(words), table.units / np.linalg.norm(table.units, axis=1, keepdims=True)
    return units - units @ basis @ basis.T


def _align_in_numpy(table):
    return table.units @ orthogonal_procrustes(table.units[:5000], table.units[5000:10_000])[0]


def cases(table):
    """For each builtin: source over the lists $a to $d and the texts $s and $t, and a peer's way with the same."""
    kv = table.gensim
    return {
        "nearest": ("nearest({$a})", {"NumPy": lambda p: table.nearest(p["a"])}),
        "expand": ("expand({$a})", {"gensim": lambda p: kv.most_similar(p["a"], topn=100)}),
        "vec": (
            "nearest(vec($x) - vec($y) + vec($z))",
            {"gensim": lambda p: kv.most_similar([p["x"], p["z"]], [p["y"]])},
        ),
        "soft": ("$c in soft({$a})", {}),
        "strict": ("rank(strict({$a, $b} & {$b, $c}))", {}),
        "span": ("$c in span($a)", {}),
        "rank": ("rank({$a})", {}),
        "angles": ("angles({$a}, {$b})", {}),
        "words": ("words({$a} | {$b})", {}),
        "explain": ("explain(({$a} | {$b}) & ~{$c}, $x)", {}),
        "project": ("project(vec($x), {$a})", {}),
        "outliers": ("outliers($a)", {}),
        "contrast": ("contrast($c, $a, $b)", {}),
        "weat": ("weat($c, $d, $a, $b)", {"NumPy": lambda p: _weat_in_numpy(table, p["c"], p["d"], p["a"], p["b"])}),
        "similarity": ("similarity($s, $t)", {}),
        "compare": ("compare($s, $t)", {}),
        "score": ("score([$s, $t], {$a})", {}),
        "open": ('open("starter")', {}),
        "without": ("without(axis($a, $b))", {}),
        "align": ('align(without(axis($a, $b)), open("starter"))', {}),
        "drift": ('drift(open("starter"), without(axis($a, $b)))', {}),
        "search": ("search({$a})", {}),
        "axis": ("axis($a, $b)", {}),
        "entries": ("entries({$a} | {$b})", {}),
        "sort": ("sort(contrast($c, $a, $b))", {}),
        "keep": ('keep(contrast($c, $a, $b), where("score", min=0))', {}),
        "summary": ("summary(contrast($c, $a, $b))", {}),
        "where": ('where("price", max=50)', {}),
        "save": ('save($c, "ours.csv")', {}),
        "read": ('read("ours.csv")', {}),
        "plot": ('plot($c, {$a}, {$b}, file="plot.png")', {}),
    }


def parameters():
    lists = {"a": seeds(5), "b": seeds(5), "c": seeds(25), "d": seeds(25)}
    return lists | dict(zip("xyz", seeds(3))) | {"s": sentence(), "t": sentence()}


def builtins(table, name):
    heading(f"Every builtin in Python, on {name}")
    assert set(cases(table)) == set(BUILTINS)
    for builtin, (source, peers) in cases(table).items():
        compare(builtin, parameters, lambda given, source=source: table.ev.eval(source, given), **peers)


def texts(table):
    heading("Texts, on the full table")

    def svd_a_pair(pairs):
        for pair in zip(*pairs):
            x, y = (table.of(text.lower().split()) for text in pair)
            for tokens, other in ((x, y), (y, x)):
                _, strengths, basis = np.linalg.svd(other, full_matrices=False)
                np.linalg.norm(tokens @ basis[strengths > 1e-6].T, axis=1).mean()

    for method in ("subspace", "subspace_johnson"):
        compare(
            f"{method}, 10,000 pairs from raw text",
            lambda: [[sentence() for _ in range(10_000)] for _ in "ab"],
            lambda pairs, method=method: table.ev.similarity(*pairs, method=method),
            gensim=lambda pairs: [
                table.gensim.n_similarity(a.lower().split(), b.lower().split()) for a, b in zip(*pairs)
            ],
            an_SVD_a_pair=svd_a_pair,
        )


def documents():
    heading("Searching 100,000 texts, embedded with the starter vectors")
    ev = setlang.Evaluator(setlang.stores.from_texts([sentence() for _ in range(100_000)], "starter"))
    ev.eval("search({first})")

    def phrases():
        """Embedded beforehand, so that the encoder is left out."""
        given = {name: " ".join(seeds(2)) for name in "abc"}
        ev.eval("rank({$a, $b, $c})", given)
        return given

    for job, shape in (("one phrase", "{$a}"), ("or and not", "({$a} | {$b}) & ~{$c}")):
        ask = {name: partial(ev.eval, f"{name}({shape})") for name in ("search", "nearest")}
        compare(f"search, {job}", phrases, ask["search"], nearest=ask["nearest"])


def derived(table):
    heading("Derived stores, on the full table")
    table.ev["Full"] = table.ev.store

    def top_of(rows):
        return table.top(rows @ rows[0] / np.sqrt(np.vecdot(rows, rows)))

    for job, source, peer in (
        ("without", "without(axis([$x], [$y]))", lambda given: _without_in_numpy(table, [given["x"]])),
        ("align", "align(Full, Full)", lambda _: _align_in_numpy(table)),
    ):
        compare(job, parameters, partial(table.ev.eval, source), NumPy=peer)
        with np.errstate(all="ignore"):
            ours = partial(table.ev.eval, f"nearest({{$z}}, vectors={source})")
            compare(f"{job}, and one query", parameters, ours, NumPy=lambda given, peer=peer: top_of(peer(given)))


def scoring(table):
    from empath import Empath

    heading("Scoring 100,000 texts, on the full table")
    empath = Empath()
    names = list(empath.cats)[:70]
    empath.cats = {name: empath.cats[name] for name in names}
    one, texts = {names[0]: empath.cats[names[0]]}, lambda: [sentence() for _ in range(100_000)]

    def scorer(measure, method="soft"):
        return lambda given: table.ev.call("score", given, measure, method=method)

    for method in ("soft", "count"):
        compare(f"70 categories, {method}", texts, scorer(empath.cats, method), one_category=scorer(one, method))
    compare(
        "70 categories, count, 2,000 texts",
        lambda: [sentence() for _ in range(2000)],
        scorer(empath.cats, "count"),
        Empath=lambda given: [empath.analyze(text, normalize=True) for text in given],
    )
    scale = table.ev.call("axis", seeds(5), seeds(5))
    compare(
        "a scale",
        texts,
        scorer(scale),
        gensim_mean_vectors=lambda given: (
            np.array([table.gensim.get_mean_vector(text.split()) for text in given]) @ np.asarray(scale)
        ),
    )
