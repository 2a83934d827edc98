"""The `setlang` command: runs source text, or hands over to a subcommand."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import setlang
from setlang import limits
from setlang.errors import SetlangError, did_you_mean
from setlang.files.guard import Inputs
from setlang.files.paths import explained, user_path
from setlang.passwords import without_passwords
from setlang.shell import arguments as shared
from setlang.shell.output import Printer, reporting, tell

# Each module has `configure_NAME(parser)` and `run_NAME(arguments)`, and is imported only when it is needed.
COMMANDS = {
    "fetch": ("stores", "list or download published vectors"),
    "import": ("stores", "convert vectors to a native store, shards or a PostgreSQL table"),
    "export": ("stores", "write vectors as Parquet, Feather or word2vec text"),
    "info": ("stores", "check a store and show its facts"),
    "cache": ("stores", "list or clear converted and downloaded vectors"),
    "train": ("training", "learn word vectors from a corpus, or add its words to a store"),
    "embed": ("documents", "turn a file or a folder of texts into a store to search"),
    "similarity": ("similarity", "score a table of text pairs"),
    "evaluate": ("evaluation", "measure concept retrieval, sentence similarity or document search"),
}
_INTERRUPTED = 128 + signal.SIGINT


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        with reporting():
            _dispatch(argv)
    except SetlangError as error:
        tell("error", error)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes once more on its way out, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            tell("error", without_passwords(str(error)))
            return 1
    except MemoryError:
        tell("error", "there is not enough memory")
        return 1
    return 0


def _dispatch(argv: list[str]) -> None:
    if argv and argv[0] in COMMANDS:
        module, description = COMMANDS[argv[0]]
        command = import_module(f"setlang.shell.commands.{module}")
        parser = shared.Parser(f"setlang {argv[0]}", description=f"{description[0].upper()}{description[1:]}.")
        getattr(command, f"configure_{argv[0]}")(parser)
        with Inputs("choose another name with -o").guarded():
            getattr(command, f"run_{argv[0]}")(parser.parse_args(argv[1:]))
    else:
        _run_source(_source_parser().parse_args(argv))


def _source_parser() -> argparse.ArgumentParser:
    parser = shared.Parser(
        "setlang",
        usage="setlang [FILE.setq | -e SOURCE | COMMAND] [options]",
        description="Query sets of words. With no script, opens the REPL or reads a pipe.",
        epilog="commands (each has its own --help):\n"
        + "\n".join(f"  {name:12}{about}" for name, (_, about) in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("script", nargs="?", metavar="FILE.setq", help="a script to run, or - for standard input")
    source.add_argument(
        "-e",
        dest="source",
        metavar="SOURCE",
        action="append",
        type=shared.typed_text,
        help="source text to run",
    )
    parser.add_argument("-i", dest="stay", action="store_true", help="open the REPL after running")
    parser.add_argument(
        "--param",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        type=shared.parameter,
        help="bind $NAME; repeat it for a list",
    )
    parser.add_argument("--version", action="version", version=f"setlang {setlang.__version__}")
    shared.add_evaluator_options(parser)
    return parser


def _run_source(arguments: argparse.Namespace) -> None:
    script = None if arguments.script in (None, "-") else user_path(arguments.script)
    text, name = "\n".join(arguments.source or ()), "<-e>"
    given = arguments.script is not None or arguments.source is not None
    if script and not script.suffix and not script.exists():
        hint = did_you_mean(script.name, COMMANDS) or "to run source text, put -e before it"
        raise SetlangError(f"there is no command or script called {script}", hint)
    if arguments.script == "-" or not (given or arguments.stay or sys.stdin.isatty()):
        with explained("read", "standard input"):
            text = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig").read(limits.SOURCE_CHARACTERS + 1)
        name, given = "<stdin>", True

    evaluator, parameters = shared.evaluator_from(arguments), shared.parameters_from(arguments.param)
    if arguments.stay or not given:
        from setlang.shell.repl.loop import Repl

        repl = Repl(evaluator, parameters, arguments.format)
        repl.transcript.start_from(arguments.vectors, shared.reading_options(arguments), arguments.encoder)
        repl.run(script or text)
        return
    interpreter = evaluator.interpreter(parameters, Printer(arguments.format))
    if script:
        interpreter.run_file(script)
    else:
        interpreter.run(text, name)
