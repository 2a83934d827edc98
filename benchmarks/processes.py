"""Whole processes: the command line and the REPL."""

import json
import statistics
import sys
import time
from pathlib import Path

import pexpect
from gensim.models import KeyedVectors
from harness import SETLANG, clear_cache, compare, heading, peak_memory, python, row, run
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from queries import cases, parameters
from tables import braces, seeds, sentence

import setlang
from setlang.documents.encoders import encoder_from
from setlang.shell.cli import COMMANDS
from setlang.shell.repl.completion import SetlangCompleter

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
GENSIM = "from gensim.models import KeyedVectors as K; "


def first_answer(table):
    table.gensim.save("full.kv")

    def ours(words):
        return [*SETLANG, "--vectors", table.source, "-e", f"nearest({braces(words)})"]

    def theirs(words):
        return python(f"{GENSIM}K.load('full.kv', mmap='r').most_similar({words})")

    heading("A new process's first answer")
    compare(
        "the full table, converted", lambda: seeds(5), lambda w: run(ours(w)), rounds=7, gensim=lambda w: run(theirs(w))
    )
    compare(
        "soft, on the starter vectors", lambda: seeds(5), lambda w: run([*SETLANG, "-e", f"nearest(soft({braces(w)}))"])
    )

    part = KeyedVectors(300)
    part.add_vectors(table.words[:100_000], table.ev.store.vectors(table.words[:100_000]))
    for name, binary in (("part.txt", False), ("part.bin", True)):
        part.save_word2vec_format(name, binary=binary)
        compare(
            f"100,000 rows of {'binary' if binary else 'text'}, not yet converted",
            clear_cache,
            lambda _, name=name: run([*SETLANG, "--vectors", name, "-e", "nearest({automated})"]),
            gensim=lambda _, name=name, binary=binary: run(
                python(f"{GENSIM}K.load_word2vec_format('{name}', binary={binary}).most_similar('automated')")
            ),
        )

    heading("Peak memory", "MiB")
    row("the first answer on the full table", peak_memory(ours(seeds(5))), {"gensim": peak_memory(theirs(seeds(5)))})
    run([*SETLANG, "export", table.source, "-o", "whole.txt", "--force"])
    for name in ("part.txt", "whole.txt", "part.bin"):
        job = f"import of {Path(name).stat().st_size / 1e6:,.0f} MB of {'text' if 'txt' in name else 'binary'}"
        row(job, peak_memory([*SETLANG, "import", name, "-o", "out.setv", "--force"]))
    for count in (100_000, 400_000):
        Path("texts.txt").write_text("\n".join(sentence() for _ in range(count)))
        row(
            f"score, {count:,} texts",
            peak_memory([*SETLANG, "-e", 'save(score(read("texts.txt"), {rent}), "out.csv")']),
        )


def builtins(table, name):
    heading(f"Every builtin on the command line, on {name}")
    for builtin, (source, _) in cases(table).items():
        command = [*SETLANG, "--vectors", table.source, "-e", source]
        compare(
            builtin,
            lambda: [part for key, value in parameters().items() for part in ("--param", f"{key}={json.dumps(value)}")],
            lambda given, command=command: run(command + given),
            rounds=1,
        )


def subcommands(table, name):
    heading(f"Every subcommand, on {name}")
    Path("pairs.tsv").write_text("".join(f"{n % 5}\t{sentence()}\t{sentence()}\n" for n in range(10_000)))
    Path("docs.txt").write_text("\n".join(sentence() for _ in range(1000)))
    Path("sets.tsv").write_text("set\tword\n" + "".join(f"{n}\t{word}\n" for n in range(20) for word in seeds(50)))
    source, vectors = table.source, ["--vectors", table.source]
    jobs = {
        "fetch, listing": ["fetch"],
        "cache, listing": ["cache"],
        "info": ["info", source],
        "import, as a copy": ["import", source, "-o", "out.setv", "--force"],
        "export, 40,000 rows": ["export", source, "-o", "out.txt", "--force", "--limit", "40000"],
        "embed, 1,000 texts with word vectors": ["embed", "docs.txt", "--force", "--encoder", source],
        "train, adding 1,000 texts": ["train", "docs.txt", "-o", "out.setv", "--force", *vectors],
        "similarity, 10,000 pairs": ["similarity", "pairs.tsv", *vectors],
        "evaluate sts, 10,000 pairs": ["evaluate", "sts", "pairs.tsv", *vectors],
        "evaluate concepts, 20 sets": ["evaluate", "concepts", "sets.tsv", *vectors],
    }
    assert {arguments[0] for arguments in jobs.values()} == set(COMMANDS)
    for job, arguments in jobs.items():
        compare(job, lambda arguments=arguments: SETLANG + arguments, run, rounds=1)


def repl(table):
    def until_prompt(command, prompt):
        child = pexpect.spawn(command[0], command[1:], encoding="utf-8")
        child.expect_exact(prompt)
        started.append(child)

    def tidy():
        while started:
            started.pop().close(force=True)

    heading("The REPL")
    started = []
    compare(
        "until the prompt, on the starter vectors",
        tidy,
        lambda _: until_prompt(SETLANG, "setq>"),
        rounds=7,
        IPython=lambda _: until_prompt([sys.executable, "-m", "IPython"], "In ["),
    )
    tidy()
    completer, times = SetlangCompleter(table.ev.session, {}), []
    completer.prefixes.builder.join()
    for prefix in [word[:size] for word in seeds(100) for size in (1, 3, 6)] + ["Zq", "王"]:
        start = time.perf_counter()
        list(completer.get_completions(Document("nearest({king, " + prefix), CompleteEvent()))
        times.append(1000 * (time.perf_counter() - start))
    row("completing a word on the full table, median", statistics.median(times))
    row("completing a word on the full table, slowest", max(times))


def encoder():
    heading("An encoder")
    ev, network, inside = setlang.Evaluator(encoder=MODEL), encoder_from(MODEL).model.network, [0.0]
    ev.similarity("warm", "up")
    network.register_forward_pre_hook(lambda *_: inside.append(-time.perf_counter()))
    network.register_forward_hook(lambda *_: inside.append(time.perf_counter()))
    pairs = [[sentence() for _ in range(2000)] for _ in "ab"]
    start = time.perf_counter()
    ev.similarity(*pairs)
    row(
        "similarity, 2,000 pairs with all-MiniLM-L6-v2",
        1000 * (time.perf_counter() - start),
        {"the model alone": 1000 * sum(inside)},
    )
