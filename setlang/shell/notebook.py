"""The `%%setq` cell magic and the `%setq` line magic, which share names with Python."""

from pathlib import Path
from typing import Any

from setlang.errors import SetlangError
from setlang.evaluator import Evaluator
from setlang.shell.output import reporting
from setlang.syntax import nodes
from setlang.syntax.parser import parse


class _CellFailed(SetlangError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return f"error: {self}".splitlines()


def _free_in(source: str) -> tuple[set[str], set[str]]:
    """The names and the parameters that source text takes from outside."""
    names: set[str] = set()
    parameters: set[str] = set()
    assigned: set[str] = set()
    for statement in parse(source, "<cell>"):
        parts = list(nodes.walk(statement))
        callees = {part.function for part in parts if isinstance(part, nodes.Call)}
        bound = assigned | {formal.name for formal in getattr(statement, "formals", ())}
        names |= {part.name for part in parts if isinstance(part, nodes.Name) and part not in callees} - bound
        parameters |= {part.name for part in parts if isinstance(part, nodes.Parameter)}
        if isinstance(statement, nodes.Assignment):
            assigned.add(statement.name)
    return names, parameters


def install(shell: Any) -> None:
    from IPython.core.magic import no_var_expand
    from IPython.display import display

    default = Evaluator(io=True)

    def setq(line: str, cell: str | None = None) -> Any:
        """Run setlang. `%%setq ev` runs the cell in your own Evaluator, and `%setq SOURCE` gives a value."""
        namespace = shell.user_ns

        def share(statement: nodes.Statement, value: Any, folder: Path) -> None:
            if isinstance(statement, nodes.Assignment):
                namespace[statement.name] = value
            elif isinstance(statement, nodes.Show) and cell is not None and value is not None:
                several = isinstance(value, list) and any(hasattr(item, "_repr_html_") for item in value)
                display(*(value if several else [value]))

        try:
            evaluator = namespace.get(line.strip()) if cell is not None and line.strip() else default
            if not isinstance(evaluator, Evaluator):
                raise SetlangError(f"{line.strip()} is not a setlang.Evaluator")
            source = line if cell is None else cell
            # Only the names that the cell reads are touched, since reading one can use up an iterator.
            names, wanted = _free_in(source)
            for name in (names & namespace.keys()) - {"_"}:
                evaluator[name] = namespace[name]
            parameters = {name: namespace[name] for name in wanted & namespace.keys()}
            with reporting():
                value = evaluator.interpreter(parameters, share).run(source, "<cell>")
        except SetlangError as error:
            raise _CellFailed(error.message, *error.hints, place=error.place) from None
        return value if cell is None else None

    # IPython would otherwise paste Python's values over $name before the parser sees it.
    shell.register_magic_function(no_var_expand(setq), "line_cell")
