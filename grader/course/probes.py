"""The source of the probes that an author declares, or leaves to be read from the solution."""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable, Collection, Iterator
from types import ModuleType
from typing import Any

from grader.authoring.model import Model
from grader.authoring.steps import Steps
from grader.course.config import AssignmentConfig, TaskConfig
from grader.course.definitions import find_function
from grader.files import digest

GIVEN = "_given"
# Every generated probe may use these. `...` stands for a key that the case lacks.
PRELUDE = f"""
import numpy as np


def {GIVEN}(**keywords):
    return {{name: value for name, value in keywords.items() if value is not ...}}
"""


class ProbeWriter:
    def __init__(self, students_names: Collection[str], helpers: Collection[str]) -> None:
        self.students_names = set(students_names)
        self.helpers = {*helpers, "np", "student", GIVEN}

    def write(self, steps: Steps, raises: type[BaseException] | None = None) -> tuple[str, str]:
        """The name and source of a function `probe(student, **case)`."""
        module = ast.Module(steps.parsed(), [])
        outside = self.helpers | set(_bound_names(module))
        for node in ast.walk(module):
            if isinstance(node, ast.Call):
                self._pass_if_given(node, outside | set(steps.defaults))
        names = _Names(self.students_names - set(_bound_names(module)), outside)
        *lines, answer = map(ast.unparse, names.visit(module).body)
        if raises:
            lines = [*lines, answer]
            lines[-steps.tried :] = self._catching(lines[-steps.tried :], raises)
            answer = "{'raised': raised}"
        defaults = {name: name for name in names.keys if hasattr(builtins, name)}
        defaults |= {name: "..." for name, is_optional in names.keys.items() if is_optional}
        defaults |= {name: repr(value) for name, value in steps.defaults.items()}
        parameters = [f"{name}={defaults[name]}" if name in defaults else name for name in names.keys]
        signature = ", ".join(["student", *(["*", *parameters] if parameters else [])])
        body = textwrap.indent("\n".join([*lines, f"return {answer}"]), "    ")
        name = f"probe_{digest([signature, body])[:8]}"
        return name, f"def {name}({signature}):\n{body}\n"

    def _pass_if_given(self, call: ast.Call, present: set[str]) -> None:
        """Turn `m=m` into `**_given(m=m)`."""
        if isinstance(call.func, ast.Name) and call.func.id == GIVEN:
            return
        known = present | self.students_names | set(vars(builtins))
        for at, word in enumerate(call.keywords):
            if word.arg and isinstance(word.value, ast.Name) and word.value.id not in known:
                call.keywords[at] = ast.keyword(None, ast.Call(ast.Name(GIVEN), [], [word]))

    def _catching(self, lines: list[str], error: type[BaseException]) -> list[str]:
        name, home = error.__name__, error.__module__
        is_own = name in self.students_names
        return [
            *([] if is_own or home == "builtins" else [f"from {home} import {name}"]),
            "raised = None",
            "try:",
            textwrap.indent("\n".join(lines), "    "),
            f"except {'student.' * is_own}{name}:",
            f"    raised = {name!r}",
        ]


class _Names(ast.NodeTransformer):
    """Looks the student's names up in their module, and notes the keys of the case."""

    def __init__(self, students: set[str], outside: set[str]) -> None:
        self.students, self.outside = students, outside
        self.keys: dict[str, bool] = {}  # whether each may be missing
        self.is_optional = False

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func.id if isinstance(node.func, ast.Name) else None
        if name in self.students or name is None:
            node.func = self.visit(node.func)
        self.is_optional = name == GIVEN
        node.args = [self.visit(argument) for argument in node.args]
        node.keywords = [self.visit(word) for word in node.keywords]
        self.is_optional = False
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.students:
            return ast.Attribute(ast.Name("student"), node.id)
        if node.id not in self.outside:
            self.keys[node.id] = self.is_optional and self.keys.get(node.id, True)
        return node


def _bound_names(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), ast.Store):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]


def inferred_steps(
    assignment: AssignmentConfig, task: TaskConfig, solution: ModuleType, tree: ast.Module
) -> Steps:
    """The calls that the solution's signatures suggest, with a key of the case for each parameter."""
    owner_name, _, method = task.target.rpartition(".")
    if not owner_name:
        return Steps(_call(method, getattr(solution, method)))
    owner = getattr(solution, owner_name)
    instance = object.__new__(owner)  # its methods' signatures lack `self`
    needed = [name for other in assignment.tasks for name in other.needs]
    makers = [
        assignment.task(id).function for id in needed if assignment.task(id).target.startswith(owner_name)
    ]
    fit = next((name for name in [*makers, "fit"] if name != "__init__" and hasattr(owner, name)), None)
    fit = None if method == "__init__" else fit
    return Model(
        _call(owner_name, owner),
        fit=_call(fit, getattr(instance, fit)) if fit else None,
        attributes=_attributes_set(tree, task.target),
        methods=[_call(method, getattr(instance, method))],
    ).probe_for(method)


def _call(name: str, function: Callable[..., Any]) -> str:
    arguments = [
        f"{key}={key}" if each.default is not each.empty or each.kind is each.KEYWORD_ONLY else key
        for key, each in inspect.signature(function).parameters.items()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return f"{name}({', '.join(arguments)})"


def _attributes_set(module: ast.Module, target: str) -> list[str]:
    """The public ones. Where some end in an underscore, as learnt values do, only those."""
    function = find_function(module, target)
    names = [
        node.attr
        for node in (ast.walk(function) if function else [])
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if ast.unparse(node.value) == "self" and not node.attr.startswith("_")
    ]
    return list(dict.fromkeys([name for name in names if name.endswith("_")] or names))


def returns_self(module: ast.Module, target: str) -> bool:
    function = find_function(module, target)
    return function is not None and "return self" in map(ast.unparse, ast.walk(function))
