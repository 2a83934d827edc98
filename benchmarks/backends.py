"""PostgreSQL and shards."""

import shutil
from pathlib import Path

import numpy as np
import psycopg
from harness import SETLANG, compare, heading, medians, peak_memory, row, run
from tables import braces, random_batches, seeds

import setlang
from setlang.files.guard import Replace
from setlang.stores import shards
from setlang.stores.feed import Feed

_SHARDS = 8


def postgres(table, url):
    heading("PostgreSQL, with the full table")
    address = f"{url}?table=setlang_benchmark"
    compare("import", lambda: [*SETLANG, "import", table.source, "-o", address, "--force"], run, rounds=1)
    ev = setlang.Evaluator(address)

    def fetch_and_score(words):
        """The quickest way that we know to fetch: binary results, decoded all at once."""
        found = connection.execute("SELECT word, vector_send(embedding) FROM setlang_benchmark", binary=True).fetchall()
        vectors = (
            np.frombuffer(b"".join(vector for _, vector in found), ">f4")
            .reshape(len(found), -1)[:, 1:]
            .astype(np.float32)
        )
        products = vectors @ table.basis(words)
        return table.top(np.einsum("ij,ij->i", products, products) / np.vecdot(vectors, vectors))

    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE setlang_benchmark")
        ev.eval("nearest(soft({first}))")
        for job, form, rank in [
            *((f"top 10 at rank {rank}", "{}", rank) for rank in (1, 5, 20)),
            ("soft, five seeds", "soft({})", 5),
        ]:
            compare(
                job,
                lambda rank=rank: seeds(rank),
                lambda words, form=form: ev.eval(f"nearest({form.format(braces(words))})"),
                fetch_and_NumPy=fetch_and_score,
            )
        connection.execute("DROP TABLE setlang_benchmark")


def _query(ev):
    def ask(words):
        return ev.eval(f"nearest({braces(words)})")

    for _ in range(3):
        ask(seeds(5))
    return medians(lambda: seeds(5), [ask], rounds=9)[0]


def sharded(millions):
    times, memory = {}, {}
    for rows in (million * 1_000_000 for million in millions):
        folder = Path(f"shards-{rows}")
        shards.write(Feed("random", random_batches(rows, 384), unique=False), folder, _SHARDS, replace=Replace.OUTPUTS)
        command = [*SETLANG, "--vectors", folder, "-e", f"nearest({braces(seeds(5))})"]
        times[f"{rows:,} rows, in turn"] = (_query(setlang.Evaluator(folder)),)
        memory[f"{rows:,} rows, in turn"] = peak_memory(command)
        shutil.rmtree(folder)
    heading(f"Five seeds over {_SHARDS} shards of 384 dimensions")
    for job, figures in times.items():
        row(job, *figures)
    heading("Peak memory with shards", "MiB")
    for job, peak in memory.items():
        row(job, peak)
