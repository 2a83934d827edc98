"""Runs statements: gives each node of the syntax tree its value."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from setlang import deadline, limits
from setlang.errors import (
    AssertionFailed,
    KindError,
    LimitError,
    SetlangError,
    UnknownNameError,
    UnknownWordError,
)
from setlang.files.paths import open_text
from setlang.formats.options import options_from
from setlang.language import operators
from setlang.language.bounds import bounded_list, joined_lists
from setlang.language.braces import braced_set
from setlang.language.filters import Filter
from setlang.language.functions import REQUIRED, Formal, Function, PythonFunction
from setlang.language.paths import Locator
from setlang.language.scope import DefinedFunction, Scope
from setlang.language.session import Session
from setlang.language.values import kind_of, named
from setlang.results.display import value_text
from setlang.stores import Store
from setlang.syntax import nodes
from setlang.syntax.parser import parse

# Told of each statement once it has run, with its value and the folder that its paths start from.
Listener = Callable[[nodes.Statement, Any, Path], None]


class Interpreter:
    """One run of source text, with the scripts that it includes."""

    def __init__(self, session: Session, parameters: Mapping[str, Any], listener: Listener | None = None) -> None:
        self._session, self._parameters, self._listener = session, parameters, listener
        self._scripts: list[Path] = []
        self._includes = self._depth = 0

    def run(self, text: str, name: str = "<input>", folder: Path = Path()) -> Any:
        """The last statement's value. Nothing runs unless all of the text parses."""
        scope = Scope(self._session, self._session.names, self._session.functions, self._parameters, folder)
        value = None
        with self._session.running():
            for statement in parse(text, name):
                try:
                    value = self._execute(statement, scope)
                    if self._listener is not None:
                        self._listener(statement, value, folder)
                except SetlangError as error:
                    error.place = error.place or statement.place
                    raise
                except (MemoryError, RecursionError):
                    raise LimitError("this statement needs more memory than there is", place=statement.place) from None
        return value

    def run_file(self, path: Path) -> Any:
        self._includes += 1
        if len(self._scripts) > limits.INCLUDE_DEPTH or self._includes > limits.INCLUDES:
            raise LimitError(
                f"includes are past the limit of {limits.INCLUDE_DEPTH} deep and {limits.INCLUDES:,} in all"
            )
        with open_text(path) as stream:
            text = stream.read(limits.SOURCE_CHARACTERS + 1)
        if any(map(path.samefile, self._scripts)):
            raise SetlangError(f"{path} includes itself")
        self._session.inputs.read.add(path.absolute())
        self._scripts.append(path)
        try:
            return self.run(text, str(path), path.parent)
        finally:
            self._scripts.pop()

    def _execute(self, statement: nodes.Statement, scope: Scope) -> Any:
        match statement:
            case nodes.Show(value=expression) | nodes.Assignment(value=expression):
                value = self._evaluate(expression, scope)
                if isinstance(statement, nodes.Assignment):
                    value = self._session.names[statement.name] = named(value, statement.name)
                elif value is not None:
                    self._session.names["_"] = value
                return value
            case nodes.Definition():
                formals = [
                    Formal(formal.name, REQUIRED if formal.value is None else self._evaluate(formal.value, scope))
                    for formal in statement.formals
                ]
                self._session.functions[statement.name] = scope.define(statement, formals)
            case nodes.Assertion():
                return self._assert(statement.condition, scope)
            case nodes.Include():
                return self.run_file(self._locator(lambda _: scope.folder).path(self._text(statement.path, scope)))
            case nodes.Use():
                self._use(statement, scope)
        return None

    def _use(self, statement: nodes.Use, scope: Scope) -> None:
        source = self._text(statement.source, scope, Store)
        locator = self._locator(lambda _: scope.folder)
        options = {option.name: self._evaluate(option.value, scope) for option in statement.options if option.value}
        try:
            location = source if isinstance(source, Store) else locator.source(source).location
            if isinstance(options.get("words"), str):
                options["words"] = locator.path(options["words"])
            options_from(options)
            self._session.use(self._session.open(location, **options))
        except SetlangError as error:
            places = {option.name: option.place for option in statement.options}
            error.place = places.get(error.argument or "", statement.source.place)
            raise

    def _text(self, node: nodes.Node, scope: Scope, or_else: type = str) -> Any:
        if isinstance(node, nodes.Name) and node.name not in scope.names:
            raise UnknownNameError(
                f"unknown name {node.name}", f'a path takes double quotes: "{node.name}"', place=node.place
            )
        if not isinstance(value := self._evaluate(node, scope), str | or_else):
            raise KindError(f"a path must be a string, not {kind_of(value)}", place=node.place)
        return value

    def _locator(self, folder_of: Callable[[str], Path]) -> Locator:
        def noting(name: str) -> Path:
            self._session.paths.add(name)
            return folder_of(name)

        return Locator(self._session.io, noting)

    def _assert(self, condition: nodes.Node, scope: Scope) -> bool:
        detail = ""
        if isinstance(condition, nodes.Infix) and condition.operators[0][0] in "<>=!":
            left, right = (self._evaluate(operand, scope) for operand in condition.operands)
            holds = operators.infix(condition.operators[0], left, right)
            if not holds:
                detail = f": {value_text(left)[:200]} {condition.operators[0]} {value_text(right)[:200]} is false"
        else:
            holds = self._evaluate(condition, scope)
        if not isinstance(holds, bool):
            raise KindError(
                f"assert needs true or false, not {kind_of(holds)}",
                'compare it, as in ("w" in A) > 0.5',
                place=condition.place,
            )
        if not holds:
            raise AssertionFailed(f"assertion failed{detail}", place=condition.place)
        return True

    def _evaluate(self, node: nodes.Node, scope: Scope) -> Any:
        self._depth += 1
        try:
            deadline.check()
            if self._depth > limits.NESTING:
                raise LimitError(f"expressions and calls nest deeper than the limit of {limits.NESTING}")
            match node:
                case nodes.Literal():
                    return node.value
                case nodes.Name():
                    return scope.value_of(node)
                case nodes.WordList():
                    return braced_set(node, scope)
                case nodes.Call():
                    return self._call(node, scope)
                case nodes.Infix():
                    return self._infix(node, scope)
                case nodes.Prefix():
                    return operators.prefix(node.operator, self._evaluate(node.operand, scope))
                case nodes.Group():
                    return self._evaluate(node.inner, scope)
                case nodes.List():
                    return bounded_list([self._evaluate(item, scope) for item in node.items])
            assert isinstance(node, nodes.Parameter)
            return scope.parameter_of(node)
        except SetlangError as error:
            error.place = error.place or node.place
            raise
        finally:
            self._depth -= 1

    def _infix(self, node: nodes.Infix, scope: Scope) -> Any:
        values = [self._evaluate(operand, scope) for operand in node.operands]
        symbol = node.operators[0]
        if set(node.operators) == {"+"} and all(isinstance(value, list) for value in values):
            return joined_lists(values)
        if symbol not in ("|", "&"):
            result = values[0]
            for symbol, value in zip(node.operators, values[1:]):
                deadline.check()
                result = operators.infix(symbol, result, value)
            return result
        if not all(isinstance(value, Filter) for value in values):
            for operand, value in zip(node.operands, values):
                try:
                    operators.need_set(symbol, value)
                except KindError as error:
                    error.place = operand.place
                    raise
        return operators.combine(symbol, values)

    def _arguments(self, function: Function, given: dict[str, nodes.Node], scope: Scope) -> dict[str, Any]:
        """A store such as `vectors=` comes first, since the other arguments are read in it too."""
        values: dict[str, Any] = {}
        store = None
        if isinstance(function, PythonFunction) and function.reads in given:
            values[function.reads] = self._evaluate(given[function.reads], scope)
            store = function.store_for(values)
        with self._session.using(store):
            return values | {name: self._evaluate(node, scope) for name, node in given.items() if name not in values}

    def _call(self, node: nodes.Call, scope: Scope) -> Any:
        function = scope.function_of(node.function)
        places = dict(zip((formal.name for formal in function.formals), node.arguments))
        places.update((keyword.name, keyword) for keyword in node.keywords)
        try:
            given = function.bind(node.arguments, {keyword.name: keyword.value for keyword in node.keywords})
            values = self._arguments(function, given, scope)
            if isinstance(function, PythonFunction):
                # A path that is passed into a function was named by the script that is running.
                typed = [argument.value for argument in given.values() if isinstance(argument, nodes.Literal)]
                running = self._scripts[-1].parent if self._scripts else Path()
                locator = self._locator(lambda name: scope.folder if name in typed else running)
                return function.run(self._session, values, locator)
        except SetlangError as error:
            if isinstance(error, UnknownWordError) and function.name in ("score", "save"):
                error.hints.append('in a list such as ["covid", "virus"], an entry needs no vector')
            if error.place is None and error.argument in places:
                error.place = places[error.argument].place
            raise
        assert isinstance(function, DefinedFunction)
        try:
            return self._evaluate(function.body, function.scope_for(values, scope))
        except SetlangError as error:
            earlier = [hint for hint in error.hints if not hint.startswith("this happened in")]
            error.hints = [
                *earlier,
                f"this happened in {function.name}, called at {node.place.source.name}:{node.place.line}",
            ]
            raise
