"""The source of the probes that an author declares, or leaves to be read from the solution."""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any

from grader.authoring.checks import Check
from grader.authoring.model import Model
from grader.authoring.steps import GIVEN, Steps
from grader.course.config import AssignmentConfig, TaskConfig
from grader.files import digest
from grader.source.definitions import find_function
from grader.source.statements import names_bound

_SCOPES = (
    ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
)
# Every generated probe may use these. `...` stands for a key that the case lacks.
_PRELUDE = f"""
import numpy as np


def {GIVEN}(**keywords):
    return {{name: value for name, value in keywords.items() if value is not ...}}
"""


class ProbeWriter:
    def __init__(
        self, assignment: AssignmentConfig, tree: ast.Module, solution: Callable[[], ModuleType], helpers: str
    ) -> None:
        """`tree` is the solution's, which is imported only if its signatures are needed."""
        self.assignment, self.tree, self.solution = assignment, tree, solution
        self.helper_source = helpers  # of probes.py
        self.students_names = {n.name for n in tree.body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
        self.helpers = {*names_bound(ast.parse(helpers)), "np", "student", GIVEN}

    def module(self, probes: Collection[str]) -> str:
        """probes.py, followed by these written probes."""
        if not probes:
            return self.helper_source
        return "\n".join([self.helper_source, _PRELUDE, *probes])

    def for_check(self, check: Check) -> tuple[str, str] | None:
        """Its probe's name and source, unless it calls a function of probes.py or the task's own."""
        options, task = check.options, self.assignment.task(check.task)
        if isinstance(options.probe, Steps):
            steps = options.probe
        elif options.probe:
            if options.raises:
                raise ValueError("with `raises`, write the probe as a string of source")
            return None
        elif options.model and task.is_method:
            steps = options.model.probe_for(task.function)
        elif options.raises or task.is_method:
            steps = _inferred_steps(self.assignment, task, self.solution(), self.tree)
        else:
            return None
        return self.write(steps, options.raises)

    def write(self, steps: Steps, raises: type[BaseException] | None = None) -> tuple[str, str]:
        """The name and source of a function `probe(student, **case)`."""
        names = _Names(self.students_names, self.helpers, set(steps.defaults))
        *lines, answer = [ast.unparse(names.visit(step)) for step in steps.parsed()]
        if raises:
            lines = [*lines, answer]
            lines[-steps.tried :] = self._catching(lines[-steps.tried :], raises)
            answer = "{'raised': raised}"
        # A key may be `max` or `id`.
        defaults = {name: name for name in names.keys if hasattr(builtins, name)}
        defaults |= {name: "..." for name, is_optional in names.keys.items() if is_optional}
        defaults |= {name: repr(value) for name, value in steps.defaults.items()}
        parameters = [f"{name}={defaults[name]}" if name in defaults else name for name in names.keys]
        signature = ", ".join(["student", "*", *parameters]) if parameters else "student"
        body = textwrap.indent("\n".join([*lines, f"return {answer}"]), "    ")
        name = f"probe_{digest([signature, body])[:8]}"
        return name, f"def {name}({signature}):\n{body}\n"

    def _catching(self, lines: list[str], error: type[BaseException]) -> list[str]:
        name, home = error.__name__, error.__module__
        is_own = name in self.students_names
        imports = [] if is_own or home == "builtins" else [f"from {home} import {name}"]
        return [
            *imports,
            "raised = None",
            "try:",
            textwrap.indent("\n".join(lines), "    "),
            f"except student.{name}:" if is_own else f"except {name}:",
            f"    raised = {name!r}",
        ]


class _Names(ast.NodeTransformer):
    """Visits in the order of running. It marks the student's names, and notes the case's keys."""

    def __init__(self, students: set[str], helpers: set[str], defaulted: set[str]) -> None:
        self.students, self.helpers, self.defaulted = students, helpers, defaulted
        self.local: set[str] = set()
        self.keys: dict[str, bool] = {}  # whether each may be missing

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
            self.local.add((getattr(node, "asname", None) or node.name).partition(".")[0])
        if not isinstance(node, _SCOPES):
            return super().visit(node)
        outer = set(self.local)
        self.local |= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
        self.local |= {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and _is_stored(part)}
        self.generic_visit(node)
        self.local = outer
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        node.value = self.visit(node.value)  # in `X = X * 2`, X is first a key
        node.targets = [self.visit(target) for target in node.targets]
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        """`m=m` becomes `**_given(m=m)`."""
        name = node.value.id if node.arg and isinstance(node.value, ast.Name) else None
        if not name or not self._is_key(name) or name in self.defaulted or hasattr(builtins, name):
            return self.generic_visit(node)
        self.keys.setdefault(name, True)
        return ast.keyword(None, ast.Call(ast.Name(GIVEN), [], [node]))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if _is_stored(node):
            self.local.add(node.id)
        elif self._is_key(node.id):
            self.keys[node.id] = False
        elif node.id in self.students - self.local:
            return ast.Attribute(ast.Name("student"), node.id)
        return node

    def _is_key(self, name: str) -> bool:
        return name not in self.local | self.students | self.helpers


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _inferred_steps(
    assignment: AssignmentConfig, task: TaskConfig, solution: ModuleType, tree: ast.Module
) -> Steps:
    """The calls that the solution's signatures suggest, with a key of the case for each parameter."""
    owner_name, _, method = task.target.rpartition(".")
    if not owner_name:
        return Steps(_call(method, getattr(solution, method)))
    owner = getattr(solution, owner_name)
    instance = object.__new__(owner)  # its methods' signatures lack `self`
    needed = [assignment.task(id) for other in assignment.tasks for id in other.needs]
    makers = [each.function for each in needed if each.target.startswith(owner_name)]
    fits = [name for name in [*makers, "fit"] if name != "__init__" and hasattr(owner, name)]
    fit = fits[0] if fits and method != "__init__" else None
    return Model(
        _call(owner_name, owner),
        fit=_call(fit, getattr(instance, fit)) if fit else None,
        attributes=_attributes_set(tree, task.target),
        methods=[_call(method, getattr(instance, method))],
    ).probe_for(method)


def _call(name: str, function: Callable[..., Any]) -> str:
    arguments = []
    for key, each in inspect.signature(function).parameters.items():
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            is_named = each.default is not each.empty or each.kind is each.KEYWORD_ONLY
            arguments.append(f"{key}={key}" if is_named else key)
    return f"{name}({', '.join(arguments)})"


def _attributes_set(module: ast.Module, target: str) -> list[str]:
    """The public ones. Where some end in an underscore, as learnt values do, only those."""
    function = find_function(module, target)
    if function is None:
        return []
    names = []
    for node in ast.walk(function):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()) if not name.startswith("_"):
                names.append(name)
    return list(dict.fromkeys([name for name in names if name.endswith("_")] or names))
