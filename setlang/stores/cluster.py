"""Runs calls on a Dask cluster. Dask does the scheduling, the transport and the retries."""

from collections.abc import Callable, Sequence
from typing import Any

from setlang import deadline, parallel
from setlang.errors import SetlangError, StoreError
from setlang.extras import require

_WAIT_SECONDS = 30


def connect(address: str) -> Any:
    require("dask")
    from distributed import Client

    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StoreError(f"cannot reach a Dask scheduler at {address}: {error}") from error


def _run_share(calls: Sequence[Callable[[], Any]]) -> list[Any] | SetlangError:
    """Runs on a worker, in the one thread that it was given. An error is returned, or Dask would log a crash."""
    previous = parallel.threads.set(1)
    try:
        with parallel.one_blas_thread:
            return [call() for call in calls]
    except SetlangError as error:
        return error
    finally:
        parallel.threads.reset(previous)


def run_all(client: Any, calls: Sequence[Callable[[], Any]]) -> list[Any]:
    """The calls' results, in order. They go as one task for each thread, since every task costs milliseconds."""
    shares = _gather(client, calls)
    for share in shares:
        if isinstance(share, SetlangError):
            raise share
    return [shares[at % len(shares)][at // len(shares)] for at in range(len(calls))]


def _gather(client: Any, calls: Sequence[Callable[[], Any]]) -> list[Any]:
    from distributed import wait

    try:
        threads = sorted((thread, worker) for worker, count in client.nthreads().items() for thread in range(count))
        # The same calls go back to the same worker, whose memory has their shards, while that worker lives.
        homes = [worker for _, worker in threads[: len(calls)]] or [None]
        futures = [
            client.submit(_run_share, calls[at :: len(homes)], workers=home, allow_other_workers=bool(home), pure=False)
            for at, home in enumerate(homes)
        ]
        while True:
            try:
                with client.as_current():
                    wait(futures, timeout=min(_WAIT_SECONDS, max(deadline.seconds_left(), 0.01)))
                return list(client.gather(futures))
            except TimeoutError:
                deadline.check()
                if not client.nthreads():
                    raise StoreError("the Dask cluster has no workers") from None
    except SetlangError:
        raise
    except Exception as error:
        raise StoreError(f"the Dask cluster failed: {error}", "every worker needs this version of setlang") from error
