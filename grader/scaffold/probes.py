"""A recorded call as a probe that makes it again, with its data taken out as the keys of a case."""

import ast
import dataclasses
import enum
import functools
import inspect
import itertools
import random
import sys
import types
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.data import wire
from grader.data.source import imports_for, source_of
from grader.data.values import is_array, items_of
from grader.scaffold.recorder import FIT_NAMES, Argument, Call, file_name
from grader.scaffold.tasks import SolutionCode
from grader.source.definitions import names_used
from grader.source.dependencies import reachable

_MAX_LITERAL = 4000  # characters
_MAX_FORMULAS = 3  # that one argument is worked out through
_NAMES_IN_PROBES = {"model", "other", "student", "np", "altered"}
_GENERATORS = {
    np.random.Generator: "np.random.default_rng",
    np.random.RandomState: "np.random.RandomState",
    random.Random: "random.Random",
}


class Unwritable(Exception):
    """An argument is neither data nor something that a few lines can make."""


class ProbeNames:
    """What the lines may refer to."""

    def __init__(self, code: SolutionCode, defaults: Mapping[str, Mapping[str, Any]]) -> None:
        self.students = code.students_names
        self.secret = code.secret_names  # which no probe may show
        self.trees = {file_name(name): source.tree for name, source in code.sources.items()}
        self.defaults = defaults  # by target: those that are written out where a call passes nothing


@dataclass
class CaseKey:
    value: Any
    call: Call  # that was passed it
    parameter: str
    live: Any  # the very object that was passed
    is_seed: bool = False
    formula: str | None = None  # if the solution works it out from other keys
    needs: list[str] = field(default_factory=list)  # those keys

    @property
    def argument(self) -> Argument | None:
        """None if the call left it to its default."""
        return self.call.arguments.get(self.parameter)

    @property
    def maker(self) -> Call | None:
        """The call that returned it."""
        return self.argument.origin[0] if self.argument and self.argument.origin else None


class ExampleCase:
    """Raises Unwritable. A key that starts with an underscore only serves to work out others."""

    def __init__(self, call: Call, names: ProbeNames) -> None:
        self.call, self.names = call, names
        self.keys: dict[str, CaseKey] = {}
        self.fixed = _FixedValues(names)
        # The variables of a function that is passed keep their names, so keys must take others.
        passed = [argument for each in [*call.history, call] for argument in each.arguments.values()]
        arguments = reachable(passed, lambda argument: argument.outer.values())
        self.variables = {name for argument in arguments for name in argument.outer}
        self.other_calls = self.fixed.calls  # of the solution, that the lines make or pass on
        if call.class_name:
            self.steps = self._making("model", call.class_name, call.history, as_keys=True)
            self.steps.append(self._calling(call, "model", as_keys=True))
        else:
            self.steps = [self._calling(call, None, as_keys=True)]
        self._add_formulas()

    @property
    def setup(self) -> list[str]:
        return self.fixed.setup

    @property
    def lines(self) -> list[str]:
        """The last is the call itself."""
        return [*self.setup, *self.steps]

    @property
    def case(self) -> dict[str, Any]:
        return {name: key.value for name, key in self.keys.items() if not name.startswith("_")}

    @functools.cached_property
    def arguments(self) -> bytes:
        return wire.encode_case(self.case)

    def copied_case(self) -> wire.Case:
        return wire.decode_case(self.arguments)

    @property
    def is_plain(self) -> bool:
        """Whether calling the task with the case's values does the same."""
        if "." in self.call.target or self.setup or "*" in self.steps[-1]:
            return False
        are_parameters = all(name == self.keys[name].parameter for name in self.case)
        return are_parameters and set(self.case) >= set(self.call.arguments)

    # With `as_keys`, data becomes keys of the case. Without, it is written out.

    def _making(self, variable: str, class_name: str, history: list[Call], as_keys: bool) -> list[str]:
        has_constructor = history and history[0].name == "__init__"
        passed = self._passed(history[0], as_keys) if has_constructor else ""
        steps = [f"{variable} = {class_name}({passed})"]
        for call in history:
            if call.target.startswith("="):
                name = call.target.removeprefix("=")
                steps.append(
                    f"{variable}.{name} = {self._argument(call, name, call.arguments[name], as_keys)}"
                )
            elif call.name != "__init__":
                self.other_calls.append(call)
                steps.append(self._calling(call, variable, as_keys))
        return steps

    def _calling(self, call: Call, variable: str | None, as_keys: bool) -> str:
        function = f"{variable}.{call.name}" if variable else call.target
        return f"{function.removesuffix('.__call__')}({self._passed(call, as_keys)})"

    def _passed(self, call: Call, as_keys: bool) -> str:
        """Optional arguments go by keyword, unless `*rest` follows them."""
        parts, is_by_position = [], True
        defaults = self.names.defaults.get(call.target, {})
        parameters = call.parameters
        has_rest = any(parameters[name].kind is inspect.Parameter.VAR_POSITIONAL for name in call.arguments)
        for name, parameter in parameters.items():
            argument = call.arguments.get(name)
            if argument is None and name in defaults:
                argument = Argument(defaults[name], wire.encode(defaults[name]))
            if argument is None or (argument.live is None and parameter.default is None and not has_rest):
                is_by_position = False
                continue
            text = self._argument(call, name, argument, as_keys)
            is_optional = parameter.default is not parameter.empty and not has_rest
            if parameter.kind is parameter.VAR_POSITIONAL:
                parts.append(f"*{text}")
            elif parameter.kind is parameter.VAR_KEYWORD:
                parts.append(f"**{text}")
            elif parameter.kind is parameter.POSITIONAL_ONLY:
                parts.append(text)
            elif is_optional or not is_by_position or parameter.kind is parameter.KEYWORD_ONLY:
                parts.append(f"{name}={text}")
            else:
                parts.append(text)
        return ", ".join(parts)

    def _argument(self, call: Call, name: str, argument: Argument, as_keys: bool) -> str:
        live, class_name = argument.live, type(argument.live).__name__
        if argument.data is not None:
            return self._key_for(call, name, argument) if as_keys else self.fixed.source(argument.value)
        if type(live) in _GENERATORS:
            if isinstance(live, random.Random):
                self.fixed.add("import random")
            seed = self._free_name(f"{name}_seed")
            self.keys[seed] = CaseKey(0, call, name, live, is_seed=True)
            return f"{_GENERATORS[type(live)]}({seed})"
        if argument.origin and not argument.origin[0].class_name:
            maker, subscript = argument.origin
            self.other_calls.append(maker)
            return self._calling(maker, None, as_keys) + subscript
        is_plain_value = isinstance(live, enum.Enum) or (_fields(live) and not argument.history)
        if class_name in self.names.students and not is_plain_value:
            variable = self._free_name(name)
            self.variables.add(variable)
            self.setup.extend(self._making(variable, class_name, argument.history, as_keys=False))
            return variable
        return self.fixed.source(live, argument.outer)

    def _key_for(self, call: Call, name: str, argument: Argument, prefix: str = "") -> str:
        """What one step got, a later one gets too. Only what a model was fitted on is drawn anew."""
        if _is_collection(argument.live):
            for known, key in self.keys.items():
                is_earlier = key.call is not call
                was_fitted_on = is_earlier and key.call.class_name and key.call.name in FIT_NAMES
                if key.live is argument.live and (is_earlier or prefix) and not was_fitted_on:
                    return known
        has_only_data = all(each.data is not None for each in call.arguments.values())
        needs_no_probe = call is self.call and "." not in call.target and has_only_data
        known = self._free_name(prefix + name, may_hide_names=needs_no_probe)
        is_seed = name in ("seed", "random_state") and type(argument.live) is int
        self.keys[known] = CaseKey(argument.value, call, name, argument.live, is_seed)
        return known

    def _free_name(self, name: str, *, may_hide_names: bool = False) -> str:
        taken = {*self.keys, *self.variables}
        if not may_hide_names:
            taken |= self.names.students | self.names.secret | _NAMES_IN_PROBES
        numbered = (f"{name}_{number}" for number in itertools.count(2))
        return next(each for each in itertools.chain([name], numbered) if each not in taken)

    def _add_formulas(self) -> None:
        """What the examples got from another of the solution's functions keeps coming from it.

        Drawn on its own, a cache or a vocabulary would not agree with the other arguments.
        """
        newest = list(self.keys)
        for _ in range(_MAX_FORMULAS):
            before = set(self.keys)
            for key in [self.keys[name] for name in newest]:
                if key.argument and key.argument.origin and self._is_worked_out(key):
                    maker, subscript = key.argument.origin
                    passed = {name: self._shared_key(maker, name) for name in maker.arguments}
                    keywords = ", ".join(f"{name}={each}" for name, each in passed.items())
                    key.formula = f"solution.{maker.target}({keywords}){subscript}"
                    key.needs = list(passed.values())
            newest = [name for name in self.keys if name not in before]

    def _is_worked_out(self, key: CaseKey) -> bool:
        """A plain array is better drawn afresh, unless it has to agree with another argument."""
        maker = key.maker
        if not maker or key.is_seed or maker.class_name or maker.target == key.call.target:
            return False
        if any(source.data is None for source in maker.arguments.values()):
            return False
        passed = {id(other.live) for other in self.keys.values() if items_of(other.live) is not None}
        shares_a_source = any(id(source.live) in passed for source in maker.arguments.values())
        shares_its_maker = any(other.maker is maker for other in self.keys.values() if other is not key)
        return shares_a_source or shares_its_maker or not _is_flat(key.value)

    def _shared_key(self, maker: Call, parameter: str) -> str:
        """A number or a text is taken for the same where it has the same name and value."""
        source = maker.arguments[parameter]
        for name, key in self.keys.items():
            is_alike = key.parameter == parameter and not _is_collection(key.value)
            if is_alike and wire.encodes_as(key.value, source.data or b""):
                return name
        return self._key_for(maker, parameter, source, prefix="_")


class _FixedValues:
    """Source for what is not drawn, such as a function, with the lines that must run before it."""

    def __init__(self, names: ProbeNames) -> None:
        self.names = names
        self.setup: list[str] = []
        self.calls: list[Call] = []  # the solution's functions that it names
        self.may_fix_sizes = False  # it holds a collection or a function, which drawn arrays have to fit

    def add(self, line: str) -> None:
        if line not in self.setup:
            self.setup.append(line)

    def source(self, value: Any, outer: Mapping[str, Argument] | None = None) -> str:
        if isinstance(value, types.ModuleType | type | np.ufunc) or inspect.isroutine(value):
            return self._function(value, outer or {})
        kind = type(value).__name__
        if kind in self.names.students and isinstance(value, enum.Enum):
            return f"{kind}.{value.name}"
        if kind in self.names.students and _fields(value):
            fields = [f"{name}={self.source(item)}" for name, item in _fields(value).items()]
            return f"{kind}({', '.join(fields)})"
        try:
            wire.encode(value)
        except wire.CannotCarry:
            return self._container(value)
        source = " ".join(line.strip() for line in source_of(value).splitlines())
        if len(source) > _MAX_LITERAL:
            raise Unwritable("a function or object that it gets holds too much data")
        self.may_fix_sizes |= items_of(value) is not None
        for line in imports_for(source):
            if line != "import numpy as np":
                self.add(line)
        return source

    def _container(self, value: Any) -> str:
        kind = type(value).__name__
        if type(value) is dict:
            entries = [f"{self.source(key)}: {self.source(item)}" for key, item in value.items()]
            return "{" + ", ".join(entries) + "}"
        if type(value) in (list, tuple):
            return f"{kind}([{', '.join(map(self.source, value))}])"
        raise Unwritable(f"one of its arguments is a {kind}, which a case cannot hold")

    def _function(self, value: Any, outer: Mapping[str, Argument]) -> str:
        name = getattr(value, "__name__", "")
        if name in self.names.students and getattr(value, "__qualname__", "") == name:
            self.calls.append(Call(name, {}))
            return name
        code = getattr(inspect.unwrap(value), "__code__", None) if inspect.isfunction(value) else None
        if not code or code.co_filename not in self.names.trees:
            return self._from_library(value, name)
        if name in self.names.secret:
            raise Unwritable(f"it gets the solution's own `{name}`, which a check would give away")
        self.may_fix_sizes = True
        node = _definition(self.names.trees[code.co_filename], code)
        for variable in sorted(names_used([node]) & outer.keys()):
            argument = outer[variable]
            if variable in self.names.students and callable(argument.live):
                self.calls.append(Call(variable, {}))
                continue
            source = self.source(argument.value, argument.outer)
            if source != variable:
                self.add(f"{variable} = {source}")
        if isinstance(node, ast.Lambda):
            return ast.unparse(node)
        self.add(ast.unparse(node))
        return name

    def _from_library(self, value: Any, name: str) -> str:
        if value is np:
            return "np"
        if getattr(np, name, None) is value:
            return f"np.{name}"
        if isinstance(value, types.ModuleType):
            self.add(f"import {name}")
            return name
        home = str(getattr(value, "__module__", "")).removeprefix("_")
        if getattr(sys.modules.get(home), name, None) is not value:
            raise Unwritable(f"it gets `{name}`, whose source is not at hand")
        if home == "builtins":
            return name
        self.add(f"import {home}")
        return f"{home}.{name}"


def _fields(value: Any) -> dict[str, Any]:
    """Of a dataclass or a named tuple."""
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.init}
    return dict(value._asdict()) if hasattr(value, "_asdict") else {}


def _is_collection(value: Any) -> bool:
    return items_of(value) is not None and not isinstance(value, str)


def _is_flat(value: Any) -> bool:
    """An array, or a list of single values."""
    return is_array(value) or (type(value) is list and all(isinstance(x, int | float | str) for x in value))


def _definition(tree: ast.Module, code: types.CodeType) -> ast.Lambda | ast.FunctionDef:
    """Of several lambdas on a line, the innermost that holds the code's own expressions."""
    places = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    found: list[ast.Lambda | ast.FunctionDef] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if code.co_firstlineno in [node.lineno, *(each.lineno for each in node.decorator_list)]:
                found.append(node)
        elif isinstance(node, ast.Lambda) and (code.co_name, code.co_firstlineno) == (
            "<lambda>",
            node.lineno,
        ):
            start, end = (node.body.lineno, node.body.col_offset), (node.end_lineno, node.end_col_offset)
            if all(start <= place <= end for place in places):
                found.append(node)
    if not found:
        raise Unwritable(f"it gets `{code.co_name}`, whose source is not at hand")
    return found[-1]
