"""Runs calls on a Dask cluster. Dask does the scheduling, the transport and the retries."""

from collections.abc import Callable
from typing import Any

from setlang.errors import StoreError
from setlang.extras import require

_WAIT_SECONDS = 30


def connect(address: str) -> Any:
    require("dask")
    from distributed import Client

    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StoreError(f"cannot reach a Dask scheduler at {address}: {error}") from error


def run_all(client: Any, calls: dict[int, Callable[[], Any]]) -> list[Any]:
    """The results of the calls, which are numbered by shard."""
    from distributed import wait

    try:
        workers = sorted(client.nthreads()) or [None]
        # A shard goes back to the same worker, whose memory has it, while that worker lives.
        futures = [
            client.submit(
                call,
                workers=(home := workers[number % len(workers)]),
                allow_other_workers=bool(home),
                pure=False,
            )
            for number, call in calls.items()
        ]
        while True:
            try:
                with client.as_current():
                    wait(futures, timeout=_WAIT_SECONDS)
                return list(client.gather(futures))
            except TimeoutError:
                if not client.nthreads():
                    raise StoreError("the Dask cluster has no workers") from None
    except StoreError:
        raise
    except Exception as error:
        raise StoreError(f"the Dask cluster failed: {error}", "every worker needs this version of setlang") from error
