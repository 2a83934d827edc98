"""What names, functions and parameters mean at one place in the source."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from setlang import limits
from setlang.errors import LimitError, SetlangError, UnknownNameError, did_you_mean
from setlang.language.functions import Formal, Function
from setlang.language.session import Session
from setlang.language.values import kind_of
from setlang.syntax import nodes


class Scope(NamedTuple):
    session: Session
    names: Mapping[str, Any]
    functions: Mapping[str, Function]
    parameters: Mapping[str, Any]
    # Where the script is, for the paths that it names.
    folder: Path

    def value_of(self, node: nodes.Name) -> Any:
        name = node.name
        if name in self.names:
            return self.names[name]
        hints = [did_you_mean(name, [*self.names, "true", "false"])]
        if name in self.functions or name in self.session.builtins:
            hints.append(f"{name} is a function: {self.function_of(node).usage}")
        elif name == "_":
            hints = ["_ is the last value shown, and there is none yet"]
        elif name in self.session.store or not hints[0]:
            hints.append(f'as a word, write "{name}"; as a set, write {{{name}}}')
        raise UnknownNameError(f"unknown name {name}", *hints, place=node.place)

    def function_of(self, node: nodes.Name) -> Function:
        function = self.functions.get(node.name) or self.session.builtins.get(node.name)
        if isinstance(function, Function):
            return function
        hint = did_you_mean(node.name, [*self.functions, *self.session.builtins])
        if node.name in self.names:
            hint = f"{node.name} is {kind_of(self.names[node.name])}, not a function of setlang's"
        raise UnknownNameError(f"unknown function {node.name}", hint, place=node.place)

    def parameter_of(self, node: nodes.Parameter) -> Any:
        if node.name in self.parameters:
            return self.parameters[node.name]
        hint = did_you_mean(node.name, self.parameters) or f"pass --param {node.name}=VALUE, or params= in Python"
        if node.name in self.names:
            hint = f"{node.name} is a name, so it takes no $; span({node.name}) makes a set from a list"
        raise UnknownNameError(f"the parameter ${node.name} has no value", hint, place=node.place)

    def define(self, definition: nodes.Definition, formals: Sequence[Formal]) -> "DefinedFunction":
        """Capture what the body's names mean now, so that redefining them later changes nothing."""
        names: dict[str, Any] = dict.fromkeys(formal.name for formal in formals)
        inside = self._replace(names=ChainMap(names, self.session.names))
        functions: dict[str, Function] = {}
        steps, callees = 0, set()
        for node in nodes.walk(definition.body):
            steps += 1
            if isinstance(node, nodes.Call):
                name = node.function.name
                if name == definition.name and name not in self.functions and name not in self.session.builtins:
                    raise SetlangError("a function cannot call itself", place=node.function.place)
                callee = functions[name] = self.function_of(node.function)
                steps += callee.steps if isinstance(callee, DefinedFunction) else 0
                callees.add(node.function)
            elif isinstance(node, nodes.Name) and node not in callees:
                names[node.name] = inside.value_of(node)
        if steps > limits.FUNCTION_STEPS:
            raise LimitError(
                f"one call of {definition.name} would take more than the limit of {limits.FUNCTION_STEPS:,} steps"
            )
        return DefinedFunction(
            definition.name, formals, definition.body, self._replace(names=names, functions=functions), steps
        )


@dataclass
class DefinedFunction(Function):
    name: str
    formals: Sequence[Formal]
    body: nodes.Node
    scope: Scope
    # The nodes that one call evaluates. With no loops or recursion, that is known beforehand.
    steps: int

    def scope_for(self, arguments: Mapping[str, Any], caller: Scope) -> Scope:
        """A parameter that had no value at the definition takes the caller's."""
        defaults = {formal.name: formal.default for formal in self.formals}
        return self.scope._replace(
            names={**self.scope.names, **defaults, **arguments},
            parameters={**caller.parameters, **self.scope.parameters},
        )
