"""A recorded call as lines that make it again, with its data taken out as the keys of a case."""

import ast
import dataclasses
import enum
import functools
import inspect
import random
import sys
import types
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.data import wire
from grader.data.source import imports_for, source_of
from grader.data.values import is_array, is_table, items_of
from grader.scaffold.recording import Argument, Call
from grader.scaffold.survey import FIT_NAMES

_MAX_LITERAL = 4000  # characters
_MAX_DERIVED_DEPTH = 3
_GENERATORS = {
    np.random.Generator: "np.random.default_rng",
    np.random.RandomState: "np.random.RandomState",
    random.Random: "random.Random",
}


class Unwritable(Exception):
    """An argument is neither data nor something that a few lines can make."""


@dataclass
class Key:
    value: Any
    call: Call
    parameter: str
    live: Any
    is_seed: bool = False
    formula: str | None = None  # if the solution works it out from other keys
    needs: list[str] = field(default_factory=list)


@dataclass
class Names:
    """What the lines may refer to."""

    students: Collection[str]  # that a student's file has
    secret: Collection[str]  # the solution's helpers, which no probe may show
    trees: Mapping[str, ast.Module]  # by the file name of their code
    defaults: Mapping[str, Mapping[str, Any]]  # by target: those that are written out where a call has none


class Script:
    def __init__(self, call: Call, names: Names) -> None:
        self.call, self.names = call, names
        self.keys: dict[str, Key] = {}
        self.setup: list[str] = []
        self.locals: dict[str, object] = {}
        self.called: list[Call] = []  # besides the call itself
        self.has_literals = False
        self.reserve(call)
        self.steps = self.making("model", call.history, call.class_name) if call.class_name else []
        self.last = self.written(call, "model" if call.class_name else None)
        self.derive()

    @property
    def case(self) -> dict[str, Any]:
        return {name: key.value for name, key in self.keys.items() if not name.startswith("_")}

    @property
    def is_plain(self) -> bool:
        """Whether calling the task with the case's values does the same."""
        is_named = all(name == key.parameter for name, key in self.keys.items() if not name.startswith("_"))
        has_all = set(self.case) >= set(self.call.arguments)
        is_starred = "*" in self.last
        return "." not in self.call.target and not self.setup and is_named and has_all and not is_starred

    @property
    def probe(self) -> str:
        """Nothing, if the task's own call will do."""
        return "" if self.is_plain else "\n".join([*self.setup, *self.steps, self.last])

    def reserve(self, call: Call) -> None:
        """The variables of a function that is passed keep their names, so keys must take others."""
        waiting = [argument for each in [*call.history, call] for argument in each.arguments.values()]
        for argument in waiting:
            waiting += argument.outer.values()
            self.locals.update(dict.fromkeys(argument.outer))

    def making(
        self, variable: str, history: list[Call], class_name: str | None, fixed: bool = False
    ) -> list[str]:
        if history and history[0].name == "__init__":
            steps = [f"{variable} = {class_name}({self.passed(history[0], fixed)})"]
        else:
            steps = [f"{variable} = {class_name}()"]
        for call in (each for each in history if each.name != "__init__"):
            if call.target.startswith("="):
                name = call.target[1:]
                steps.append(
                    f"{variable}.{name} = {self.expression(call, name, call.arguments[name], fixed)}"
                )
            else:
                self.called.append(call)
                steps.append(self.written(call, variable, fixed))
        return steps

    def written(self, call: Call, variable: str | None, fixed: bool = False) -> str:
        function = f"{variable}.{call.name}" if variable else call.target
        return f"{function.removesuffix('.__call__')}({self.passed(call, fixed)})"

    def passed(self, call: Call, fixed: bool = False) -> str:
        parts, is_by_position = [], True
        defaults = self.names.defaults.get(call.target, {})
        has_rest = any(p.kind is p.VAR_POSITIONAL and n in call.arguments for n, p in call.parameters.items())
        for name, parameter in call.parameters.items():
            argument = call.arguments.get(name)
            if argument is None and name in defaults:
                argument = Argument(defaults[name], wire.encode(defaults[name]))
            if argument is None or (argument.live is None and parameter.default is None and not has_rest):
                is_by_position = False
                continue
            text = self.expression(call, name, argument, fixed)
            is_optional = parameter.default is not parameter.empty and not has_rest
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                parts.append(("*" if parameter.kind is parameter.VAR_POSITIONAL else "**") + text)
            elif parameter.kind is parameter.POSITIONAL_ONLY or (
                is_by_position and not is_optional and parameter.kind is not parameter.KEYWORD_ONLY
            ):
                parts.append(text)
            else:
                parts.append(f"{name}={text}")
        return ", ".join(parts)

    def expression(self, call: Call, name: str, argument: Argument, fixed: bool) -> str:
        live = argument.live
        if argument.data is not None:
            return self.literal(argument.value) if fixed else self.key_for(call, name, argument)
        if type(live) in _GENERATORS:
            if isinstance(live, random.Random):
                self.add("import random")
            seed = self.free_name(f"{name}_seed")
            self.keys[seed] = Key(0, call, name, live, is_seed=True)
            return f"{_GENERATORS[type(live)]}({seed})"
        if argument.origin and not argument.origin[0].class_name:
            maker, subscript = argument.origin
            self.called.append(maker)
            return self.written(maker, None, fixed) + subscript
        if type(live) is list and live and not fixed and (rows := self.rows_of(live)):
            key = self.key_for(call, name, Argument(live, wire.encode(rows)))
            return f"[{type(live[0]).__name__}(*each) for each in {key}]"
        if type(live).__name__ in self.names.students and (argument.history or not _fields(live)):
            variable = self.free_name(name)
            self.locals[variable] = live
            self.setup += self.making(variable, argument.history, type(live).__name__, fixed=True)
            return variable
        return self.literal(live, argument.outer)

    def rows_of(self, records: list[Any]) -> list[tuple[Any, ...]] | None:
        """The fields of a list of dataclasses or named tuples."""
        kind = type(records[0])
        if kind.__name__ not in self.names.students or any(type(each) is not kind for each in records):
            return None
        rows = [tuple(_fields(each).values()) for each in records]
        try:
            wire.encode(rows)
        except wire.CannotCarry:
            return None
        return rows if rows[0] else None

    def key_for(self, call: Call, name: str, argument: Argument, prefix: str = "") -> str:
        """What one step got, a later one gets too. Only what a model was fitted on is drawn anew."""
        for known, key in self.keys.items():
            is_same = key.live is argument.live and items_of(argument.live) is not None
            is_fitted = key.call.name in FIT_NAMES and key.call is not call and key.call.class_name
            if (
                is_same
                and not isinstance(key.live, str)
                and not is_fitted
                and (prefix or key.call is not call)
            ):
                return known
        is_own = call is self.call and "." not in call.target
        known = self.free_name(prefix + name, is_own_parameter=is_own and self.needs_no_probe)
        is_seed = name in ("seed", "random_state") and type(argument.live) is int
        self.keys[known] = Key(argument.value, call, name, argument.live, is_seed)
        return known

    @functools.cached_property
    def needs_no_probe(self) -> bool:
        return all(argument.data is not None for argument in self.call.arguments.values())

    def free_name(self, name: str, *, is_own_parameter: bool = False) -> str:
        taken = {*self.keys, *self.locals}
        if not is_own_parameter:
            taken |= {*self.names.students, *self.names.secret, "model", "other", "student", "np", "altered"}
        options = [name, *(f"{name}_{number}" for number in range(2, 999))]
        return next(each for each in options if each not in taken)

    def derive(self) -> None:
        """What the examples got from another of the solution's functions keeps coming from it.

        Drawn on its own, a cache or a vocabulary would not agree with the other arguments.
        """
        waiting = [(key, 0) for key in self.keys.values()]
        for key, depth in waiting:
            argument = key.call.arguments.get(key.parameter)
            if not (argument and argument.origin and argument.data and depth < _MAX_DERIVED_DEPTH):
                continue
            maker, subscript = argument.origin
            sources = maker.arguments
            if (
                maker.class_name
                or maker.target == key.call.target
                or any(a.data is None for a in sources.values())
            ):
                continue
            shared = [other.live for other in self.keys.values() if items_of(other.live) is not None]
            is_entangled = any(source.live is live for source in sources.values() for live in shared)
            has_sibling = any(
                self.maker_of(other) is maker for other in self.keys.values() if other is not key
            )
            if _is_flat(key.value) and not (is_entangled or has_sibling):
                continue
            before = set(self.keys)
            key.needs = [self.shared_key(maker, parameter, source) for parameter, source in sources.items()]
            waiting += [(self.keys[each], depth + 1) for each in self.keys if each not in before]
            passed = ", ".join(
                f"{parameter}={each}" for parameter, each in zip(sources, key.needs, strict=True)
            )
            key.formula = f"solution.{maker.target}({passed}){subscript}"

    def maker_of(self, key: Key) -> Call | None:
        argument = key.call.arguments.get(key.parameter)
        return argument.origin[0] if argument and argument.origin else None

    def shared_key(self, maker: Call, parameter: str, source: Argument) -> str:
        """A number is taken for the same where it has the same name and value."""
        for name, key in self.keys.items():
            is_single = items_of(key.value) is None or isinstance(key.value, str)
            if is_single and key.parameter == parameter and wire.encodes_as(key.value, source.data or b""):
                return name
        return self.key_for(maker, parameter, source, prefix="_")

    def add(self, line: str) -> None:
        if line not in self.setup:
            self.setup.append(line)

    def literal(self, value: Any, outer: Mapping[str, Argument] | None = None) -> str:
        """Source that makes this very value."""
        if (
            isinstance(value, types.ModuleType | type)
            or inspect.isroutine(value)
            or isinstance(value, np.ufunc)
        ):
            return self.function(value, outer or {})
        kind = type(value).__name__
        if isinstance(value, enum.Enum) and kind in self.names.students:
            return f"{kind}.{value.name}"
        if kind in self.names.students and _fields(value):
            return f"{kind}({', '.join(f'{k}={self.literal(v)}' for k, v in _fields(value).items())})"
        try:
            wire.encode(value)
        except wire.CannotCarry:
            if type(value) is dict:
                return (
                    "{" + ", ".join(f"{self.literal(k)}: {self.literal(v)}" for k, v in value.items()) + "}"
                )
            if type(value) in (list, tuple):
                return f"{kind}([{', '.join(map(self.literal, value))}])"
            raise Unwritable(f"one of its arguments is a {kind}, which a case cannot hold") from None
        source = " ".join(line.strip() for line in source_of(value).splitlines())
        if len(source) > _MAX_LITERAL:
            raise Unwritable("a function or object that it gets holds too much data")
        self.has_literals = self.has_literals or items_of(value) is not None
        for line in imports_for(source):
            if line != "import numpy as np":
                self.add(line)
        return source

    def function(self, value: Any, outer: Mapping[str, Argument]) -> str:
        name = getattr(value, "__name__", "")
        if name in self.names.students and getattr(value, "__qualname__", "") == name:
            self.called.append(Call(name, {}))
            return name
        inner = inspect.unwrap(value) if inspect.isfunction(value) else value
        tree = self.names.trees.get(getattr(getattr(inner, "__code__", None), "co_filename", ""))
        if tree is None:
            return self.library_function(value, name)
        if name in self.names.secret:
            raise Unwritable(f"it gets the solution's own `{name}`, which a check would give away")
        self.has_literals = True
        node = _definition(tree, inner.__code__)
        read = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        for variable, argument in outer.items():
            if variable in read and not (variable in self.names.students and callable(argument.live)):
                source = self.literal(argument.value, argument.outer)
                if source != variable:
                    self.add(f"{variable} = {source}")
            elif variable in read:
                self.called.append(Call(variable, {}))
        if isinstance(node, ast.Lambda):
            return ast.unparse(node)
        self.add(ast.unparse(node))
        return name

    def library_function(self, value: Any, name: str) -> str:
        if isinstance(value, types.ModuleType):
            home, path = name, name
        elif getattr(np, name, None) is value:
            return f"np.{name}"
        else:
            home = str(getattr(value, "__module__", "")).removeprefix("_")
            path = f"{home}.{name}"
            if getattr(sys.modules.get(home), name, None) is not value:
                raise Unwritable(f"it gets `{name}`, whose source is not at hand")
        if home == "numpy":
            return path.replace("numpy", "np")
        if home == "builtins":
            return name
        self.add(f"import {home}")
        return path


def _fields(value: Any) -> dict[str, Any]:
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.init}
    return dict(value._asdict()) if hasattr(value, "_asdict") else {}


def _is_flat(value: Any) -> bool:
    """An array, or a list of single values."""
    if is_array(value) or is_table(value):
        return not is_table(value)
    return type(value) is list and all(isinstance(item, int | float | str) for item in value)


def _definition(tree: ast.Module, code: types.CodeType) -> ast.Lambda | ast.FunctionDef:
    """Of several lambdas on a line, the innermost that holds the code's own expressions."""
    places = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    found: list[ast.Lambda | ast.FunctionDef] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if code.co_firstlineno in [node.lineno, *(each.lineno for each in node.decorator_list)]:
                found.append(node)
        elif (
            isinstance(node, ast.Lambda) and code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
        ):
            start, end = (node.body.lineno, node.body.col_offset), (node.end_lineno, node.end_col_offset)
            if all(start <= place <= end for place in places):
                found.append(node)
    if not found:
        raise Unwritable(f"it gets `{code.co_name}`, whose source is not at hand")
    return found[-1]
