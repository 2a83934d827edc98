"""Times contenders side by side, and prints each comparison as a row of a Markdown table."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from itertools import count

from threadpoolctl import threadpool_limits

SETLANG = [sys.executable, "-m", "setlang"]
_ROUNDS = 3
_SECONDS_A_ROUND = 0.25


def heading(title, unit="ms"):
    print(
        f"\n### {title}\n\n| Job | setlang, {unit} | Peer | Peer, {unit} | Ratio |\n|---|--:|---|--:|--:|", flush=True
    )


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def row(job, ours, peers=None):
    for name, theirs in (peers or {}).items():
        print(f"| {job} | {figure(ours)} | {name} | {figure(theirs)} | {theirs / ours:.2f} |", flush=True)
    if not peers:
        print(f"| {job} | {figure(ours)} | | | |", flush=True)


def medians(fresh, contenders, rounds=_ROUNDS):
    """Median milliseconds of each contender. `fresh()` makes a new input for every call, outside the timing."""
    times = [[] for _ in contenders]
    for _ in range(rounds):
        for spent, contender in zip(times, contenders):
            # BLAS threads spin for a while after a call, and would slow whoever came next.
            time.sleep(0.15)
            deadline = time.perf_counter() + _SECONDS_A_ROUND
            for calls in count():
                given = fresh()
                start = time.perf_counter()
                contender(given)
                spent.append(1000 * (time.perf_counter() - start))
                if time.perf_counter() > deadline or calls == 300:
                    break
    return [statistics.median(spent) for spent in times]


def compare(job, fresh, ours, rounds=_ROUNDS, **peers):
    first, *others = medians(fresh, [ours, *peers.values()], rounds)
    times = dict(zip(peers, others))
    if "NumPy" in peers:
        # A narrow product can be quicker without BLAS's threads, so NumPy gets the better of its two settings.
        with threadpool_limits(1, "blas"):
            times["NumPy"] = min(times["NumPy"], *medians(fresh, [peers["NumPy"]], rounds))
    row(job, first, {name.replace("_", " "): spent for name, spent in times.items()})


def run(command):
    """Run a whole process to its end."""
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def python(script):
    return [sys.executable, "-c", script]


def peak_memory(command):
    """MiB, measured from a small parent, since a child starts with its parent's high-water mark."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    return float(subprocess.check_output([*python(script), *map(str, command)]))


def clear_cache():
    shutil.rmtree(os.path.join(os.environ["SETLANG_CACHE"], "stores"), ignore_errors=True)  # noqa: PTH118
