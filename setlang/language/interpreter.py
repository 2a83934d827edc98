"""Runs statements: gives each node of the syntax tree its value."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from setlang import limits, stores
from setlang.errors import (
    AssertionFailed,
    KindError,
    LimitError,
    SetlangError,
    UnknownNameError,
    did_you_mean,
    warn,
)
from setlang.files import open_text
from setlang.language import operators
from setlang.language.functions import REQUIRED, Formal, Function, PythonFunction
from setlang.language.session import Session
from setlang.language.values import Filter, WordSet, bounded_list, kind_of, listed_set
from setlang.results.terminal import value_text
from setlang.results.values import Ranking
from setlang.stores.opening import is_name
from setlang.stores.options import options_from
from setlang.syntax import nodes
from setlang.syntax.parser import parse

# Told of each statement once it has run, with its value and the folder that its paths start from.
Listener = Callable[[nodes.Statement, Any, Path], None]


class Scope(NamedTuple):
    """What the free parts of an expression mean."""

    names: Mapping[str, Any]
    functions: Mapping[str, Function]
    parameters: Mapping[str, Any]
    folder: Path


@dataclass
class DefinedFunction(Function):
    name: str
    formals: Sequence[Formal]
    body: nodes.Node
    scope: Scope
    # The nodes that one call evaluates. With no loops or recursion, that is known beforehand.
    steps: int


class Interpreter:
    """One run of source text, with the scripts that it includes."""

    def __init__(self, session: Session, parameters: Mapping[str, Any], listener: Listener | None = None) -> None:
        self._session, self._parameters, self._listener = session, parameters, listener
        self._scripts: list[Path] = []
        self._includes = self._depth = 0

    def run(self, text: str, name: str = "<input>", folder: Path = Path()) -> Any:
        """The last statement's value. Nothing runs unless all of the text parses."""
        scope = Scope(self._session.names, self._session.functions, self._parameters, folder)
        value = None
        for statement in parse(text, name):
            try:
                value = self._execute(statement, scope)
                if self._listener is not None:
                    self._listener(statement, value, folder)
            except SetlangError as error:
                error.span = error.span or statement.span
                raise
            except (MemoryError, RecursionError):
                raise LimitError("this statement needs more memory than there is", span=statement.span) from None
        return value

    def run_file(self, path: Path) -> Any:
        self._includes += 1
        if len(self._scripts) > limits.INCLUDE_DEPTH or self._includes > limits.INCLUDES:
            raise LimitError(
                f"includes are past the limit of {limits.INCLUDE_DEPTH} deep and {limits.INCLUDES:,} in all"
            )
        with open_text(path) as stream:
            text = stream.read(limits.SOURCE_CHARACTERS + 1)
        if path.resolve() in self._scripts:
            raise SetlangError(f"{path} includes itself")
        self._scripts.append(path.resolve())
        try:
            return self.run(text, str(path), path.parent)
        finally:
            self._scripts.pop()

    def _execute(self, statement: nodes.Statement, scope: Scope) -> Any:
        match statement:
            case nodes.Show(value=expression) | nodes.Assignment(value=expression):
                value = self._evaluate(expression, scope)
                if isinstance(statement, nodes.Assignment) or value is not None:
                    self._session.names[getattr(statement, "name", "_")] = value
                return value
            case nodes.Definition():
                self._session.functions[statement.name] = self._define(statement, scope)
            case nodes.Assertion():
                return self._assert(statement.condition, scope)
            case nodes.Include():
                return self.run_file(self._locate(self._text(statement.path, scope), scope))
            case nodes.Use():
                self._use(statement, scope)
        return None

    def _use(self, statement: nodes.Use, scope: Scope) -> None:
        source = self._text(statement.source, scope)
        path = self._locate(source, scope)
        options = {option.name: self._evaluate(option.value, scope) for option in statement.options if option.value}
        if isinstance(options.get("words"), str):
            options["words"] = self._locate(options["words"], scope)
        try:
            options_from(options)
            self._session.use(stores.open(source if is_name(source) else path, client=self._session.client, **options))
        except SetlangError as error:
            error.span = {option.name: option.span for option in statement.options}.get(
                error.argument or "", statement.source.span
            )
            raise

    def _text(self, node: nodes.Node, scope: Scope) -> str:
        if isinstance(node, nodes.Name) and node.name not in scope.names:
            raise UnknownNameError(
                f"unknown name {node.name}", f'a path takes double quotes: "{node.name}"', span=node.span
            )
        if not isinstance(value := self._evaluate(node, scope), str):
            raise KindError(f"a path must be a string, not {kind_of(value)}", span=node.span)
        return value

    def _locate(self, name: str, scope: Scope) -> Path:
        """Every path in source text comes through here."""
        if not self._session.io:
            raise SetlangError(
                "this evaluator does not let source text reach files",
                "the host can pass io=True to Evaluator",
            )
        if "\0" in name or any("\ud800" <= letter < "\udc80" or "\udd00" <= letter <= "\udfff" for letter in name):
            raise SetlangError("this path has a character that no file name can")
        return scope.folder / os.path.expanduser(name)  # noqa: PTH111 - Path.expanduser raises on "~nobody"

    def _assert(self, condition: nodes.Node, scope: Scope) -> bool:
        detail = ""
        if isinstance(condition, nodes.Infix) and condition.operators[0][0] in "<>=!":
            left, right = (self._evaluate(operand, scope) for operand in condition.operands)
            holds = operators.infix(condition.operators[0], left, right)
            detail = (
                ""
                if holds
                else f": {value_text(left)[:200]} {condition.operators[0]} {value_text(right)[:200]} is false"
            )
        else:
            holds = self._evaluate(condition, scope)
        if not isinstance(holds, bool):
            raise KindError(
                f"assert needs true or false, not {kind_of(holds)}",
                'compare it, as in ("w" in A) > 0.5',
                span=condition.span,
            )
        if not holds:
            raise AssertionFailed(f"assertion failed{detail}", span=condition.span)
        return True

    def _define(self, definition: nodes.Definition, scope: Scope) -> DefinedFunction:
        """Capture what the body's names mean now, so that redefining them later changes nothing."""
        formals = [
            Formal(formal.name, REQUIRED if formal.value is None else self._evaluate(formal.value, scope))
            for formal in definition.formals
        ]
        names: dict[str, Any] = dict.fromkeys(formal.name for formal in formals)
        functions: dict[str, Function] = {}
        steps, callees = 0, set()
        for node in nodes.walk(definition.body):
            steps += 1
            if isinstance(node, nodes.Call):
                if node.function.name == definition.name and definition.name not in {
                    *scope.functions,
                    *self._session.builtins,
                }:
                    raise SetlangError("a function cannot call itself", span=node.function.span)
                callee = functions[node.function.name] = self._function(node.function, scope)
                steps += callee.steps if isinstance(callee, DefinedFunction) else 0
                callees.add(node.function)
            elif isinstance(node, nodes.Name) and node not in callees and node.name not in names:
                names[node.name] = self._name(
                    node,
                    scope._replace(names={**names, **scope.names}) if node.name not in scope.names else scope,
                )
        if steps > limits.FUNCTION_STEPS:
            raise LimitError(
                f"one call of {definition.name} would take more than the limit of {limits.FUNCTION_STEPS:,} steps"
            )
        return DefinedFunction(
            definition.name, formals, definition.body, scope._replace(names=names, functions=functions), steps
        )

    def _evaluate(self, node: nodes.Node, scope: Scope) -> Any:
        self._depth += 1
        try:
            if self._depth > limits.NESTING:
                raise LimitError(f"expressions and calls nest deeper than the limit of {limits.NESTING}")
            match node:
                case nodes.Literal():
                    return node.value
                case nodes.Name():
                    return self._name(node, scope)
                case nodes.WordList():
                    return self._word_list(node, scope)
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
            return self._parameter(node, scope)
        except SetlangError as error:
            error.span = error.span or node.span
            raise
        finally:
            self._depth -= 1

    def _name(self, node: nodes.Name, scope: Scope) -> Any:
        name = node.name
        if name in scope.names:
            return scope.names[name]
        hints = [did_you_mean(name, [*scope.names, "true", "false"])]
        if name in scope.functions or name in self._session.builtins:
            hints.append(f"{name} is a function: {self._function(node, scope).usage}")
        elif name == "_":
            hints = ["_ is the last value shown, and there is none yet"]
        elif name in self._session.store or not hints[0]:
            hints.append(f'as a word, write "{name}"; as a set, write {{{name}}}')
        raise UnknownNameError(f"unknown name {name}", *hints, span=node.span)

    def _function(self, node: nodes.Name, scope: Scope) -> Function:
        function = scope.functions.get(node.name) or self._session.builtins.get(node.name)
        if isinstance(function, Function):
            return function
        hint = did_you_mean(node.name, [*scope.functions, *self._session.builtins])
        if node.name in scope.names:
            hint = f"{node.name} is {kind_of(scope.names[node.name])}, which cannot be called"
        raise UnknownNameError(f"unknown function {node.name}", hint, span=node.span)

    def _parameter(self, node: nodes.Parameter, scope: Scope) -> Any:
        for parameters in (scope.parameters, self._parameters):
            if node.name in parameters:
                return parameters[node.name]
        hint = did_you_mean(node.name, scope.parameters) or f"pass --param {node.name}=VALUE, or params= in Python"
        if node.name in scope.names:
            hint = f"{node.name} is a name, so it takes no $; span({node.name}) makes a set from a list"
        raise UnknownNameError(f"the parameter ${node.name} has no value", hint, span=node.span)

    def _word_list(self, node: nodes.WordList, scope: Scope) -> WordSet:
        words: list[str] = []
        typed: set[str] = set()
        for member in node.members:
            if isinstance(member, nodes.Parameter):
                words += _words_in(self._parameter(member, scope), member)
                continue
            words.append(word := str(member.value))
            typed.add(word)
            if isinstance(scope.names.get(word), WordSet | list) and member.span.text == word:
                warn(
                    f"in braces, {word} is a word and not the name {word}",
                    f'for the set, write {word} outside the braces; for the word, "{word}"',
                    span=member.span,
                )
        if thousands := re.search(r"[{,\s](\d{1,3}(,\d{3})+)\s*[,}]", node.span.text):
            warn(
                f"{thousands[1]} is read as separate words",
                f'for one word, write "{thousands[1]}"',
                span=node.span,
            )
        try:
            return listed_set(self._session, words, set(words) - typed, span=node.span)
        except SetlangError as error:
            unknown = getattr(error, "words", ())
            spans = [member.span for member in node.members if getattr(member, "value", None) in unknown]
            error.span = spans[0].to(spans[-1]) if spans else None
            raise

    def _infix(self, node: nodes.Infix, scope: Scope) -> Any:
        values = [self._evaluate(operand, scope) for operand in node.operands]
        symbol = node.operators[0]
        if symbol not in ("|", "&"):
            result = values[0]
            for symbol, value in zip(node.operators, values[1:]):
                result = operators.infix(symbol, result, value)
            return result
        if symbol == "|" or not all(isinstance(value, Filter) for value in values):
            for operand, value in zip(node.operands, values):
                try:
                    operators.need_set(symbol, value)
                except KindError as error:
                    error.span = operand.span
                    raise
        return operators.combine(symbol, values)

    def _call(self, node: nodes.Call, scope: Scope) -> Any:
        function = self._function(node.function, scope)
        places = dict(zip((formal.name for formal in function.formals), node.arguments))
        places.update((keyword.name, keyword) for keyword in node.keywords)
        try:
            given = function.bind(node.arguments, {keyword.name: keyword.value for keyword in node.keywords})
            values = {name: self._evaluate(argument, scope) for name, argument in given.items()}
            if isinstance(function, PythonFunction):
                return function.run(self._session, values, lambda name: self._locate(name, scope))
        except SetlangError as error:
            if error.span is None and error.argument in places:
                error.span = places[error.argument].span
            raise
        assert isinstance(function, DefinedFunction)
        defaults = {formal.name: formal.default for formal in function.formals}
        try:
            return self._evaluate(
                function.body, function.scope._replace(names={**function.scope.names, **defaults, **values})
            )
        except SetlangError as error:
            earlier = [hint for hint in error.hints if not hint.startswith("this happened in")]
            error.hints = [
                *earlier,
                f"this happened in {function.name}, called at {node.span.source.name}:{node.span.line}",
            ]
            raise


def _words_in(value: Any, parameter: nodes.Parameter) -> list[str]:
    items = value.words if isinstance(value, Ranking) else value if isinstance(value, list) else [value]
    for item in items:
        if not isinstance(item, str) and not operators.is_number(item):
            hint = f"use ${parameter.name} outside the braces" if isinstance(item, WordSet) else ""
            raise KindError(
                f"in braces, ${parameter.name} must be a word or a list of words, not {kind_of(item)}",
                hint,
                span=parameter.span,
            )
    return [str(item) for item in items if item != "" or len(items) == 1]
