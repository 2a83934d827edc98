"""Starts the command. Only the standard library is loaded until Ctrl-C is in hand."""

import gc
import os
import signal


def main() -> int:
    # An interrupted import can fail in any way, and there is nothing to clean up yet.
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, _leave_at_once)
    # Modules are never garbage, so searching them for it only slows the start.
    gc.disable()
    from setlang.shell import cli

    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGTERM, _leave_in_order)
    signal.signal(signal.SIGINT, usual)
    status = cli.main()
    signal.signal(signal.SIGINT, _leave_at_once)
    return status


def _leave_at_once(number: int, _: object) -> None:
    os._exit(128 + number)


def _leave_in_order(number: int, _: object) -> None:
    """Unwinding removes unfinished files, which the default action would leave."""
    raise SystemExit(128 + number)


if __name__ == "__main__":
    raise SystemExit(main())
