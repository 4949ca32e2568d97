"""Digests of what the course's code does, whatever its wording."""

import ast
import contextlib
import dataclasses
import functools
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.authoring.checks import Check, Task
from grader.course.bank.reachable import Reachable, named_in
from grader.course.bank.sources import (
    FEEDBACK,
    content,
    folder_digest,
    listed_data,
    settings_of,
    source_files,
)
from grader.course.code import CourseCode
from grader.course.importing import package_of
from grader.course.location import Course
from grader.files import digest
from grader.loader.source_file import names_bound
from grader.software import software_digest
from grader.source.definitions import statements_for
from grader.source.notebook import solution_source

# The arguments of the authoring calls that no case and no accepted answer depends on.
_WEIGHING = ("rule", "weight", "weak", "explain")
_WORDING = {"expect": ("hint", "name"), "Task": ("explain",)}
_WORDING |= dict.fromkeys((".check", ".threshold", ".judge", "law"), _WEIGHING)


def recipe(code: CourseCode) -> str:
    """Two states of a course with the same recipe can share their cases and answers."""
    course, assignment = code.course, code.assignment
    rules = {(check.id, check.rule) for checks in code.checks.values() for check in checks.values()}
    parts: list[str | bytes] = [settings_of(course, assignment)]
    for path in source_files(course, assignment, FEEDBACK):
        parts += [path.relative_to(course.reference).as_posix(), _unworded(course, path, rules)]
    return digest(parts)


def _unworded(course: Course, path: Path, rules: set[tuple[str, str]]) -> str | bytes:
    if path.suffix in (".py", ".ipynb"):
        with contextlib.suppress(Exception):  # a file that is not Python counts as it is
            tree = ast.parse(solution_source(path))
            if path.stem not in (path.parent.name, "probes"):  # which may have a `check` of their own
                for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
                    _drop_wording(call, rules)
            return _code(tree)
    return content(course, path)


def _drop_wording(call: ast.Call, rules: set[tuple[str, str]]) -> None:
    name = f".{call.func.attr}" if isinstance(call.func, ast.Attribute) else ast.unparse(call.func)
    first = call.args[:2]
    if all(isinstance(each, ast.Constant) for each in first) and tuple(map(ast.literal_eval, first)) in rules:
        name = ".check"  # under another name, such as that of a partial
    call.keywords = [each for each in call.keywords if each.arg not in _WORDING.get(name, ())]
    texts = list(map(_is_text, first))
    if (name == "require" and texts[1:] == [True]) or (
        name in (".check", ".threshold") and texts == [True, True]
    ):
        del call.args[1]


def _code(tree: ast.AST) -> str:
    """Without comments and docstrings."""
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [line for line in body if not (isinstance(line, ast.Expr) and _is_text(line.value))]
    return ast.unparse(tree)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


@functools.cache
def probe_digest(source: str, name: str) -> str:
    """Of one function of the probes, all that it uses, and any statement that is there for its effect."""
    tree = ast.parse(source)
    needed = statements_for(tree, [name])
    is_definition = ast.FunctionDef | ast.ClassDef
    tree.body = [n for n in tree.body if n in needed or not (isinstance(n, is_definition) and names_bound(n))]
    return digest([_code(tree)])


class Fingerprints:
    """Of single checks. Take them all before any case is drawn, since running code changes its objects."""

    def __init__(self, code: CourseCode) -> None:
        self.code, self.digest = code, Reachable().digest
        course, assignment = code.course, code.assignment
        self.declared = {check.declared_at for checks in code.checks.values() for check in checks.values()}
        solution, listed = code.solution, listed_data(course, assignment)
        loaded = {
            vars(module).get("__file__"): module
            for name, module in sys.modules.items()
            if name.startswith(package_of(course)) and module is not solution
        }
        paths = source_files(course, assignment, FEEDBACK)
        modules = {path: loaded[str(path)] for path in paths if str(path) in loaded and path not in listed}
        # Any code may read any other file.
        unread = [path for path in paths if path not in modules and str(path) != solution.__file__]
        files = [
            (path.relative_to(course.reference).as_posix(), _unworded(course, path, set())) for path in unread
        ]
        effects = [effect for path, module in modules.items() for effect in self.effects(path, module)]
        self.surroundings = self.digest([files, effects])
        source = _code(ast.parse(course.solution(assignment)))
        software = [software_digest(), _installed()]
        self.shared = self.digest([settings_of(course, assignment), source, solution, software])

    def effects(self, path: Path, module: types.ModuleType) -> Iterator[Any]:
        """Statements that may change how other code runs, such as `np.seterr(...)`, with what they use."""
        for statement in ast.parse(solution_source(path)).body:
            if self.has_effect(statement, module):
                source = ast.unparse(statement)
                yield source, named_in(compile(source, path, "exec"), vars(module))

    def has_effect(self, statement: ast.stmt, module: types.ModuleType) -> bool:
        def value_of(node: ast.expr) -> object:
            return vars(module).get(node.id) if isinstance(node, ast.Name) else None

        def is_own_data(node: ast.expr) -> bool:
            """A change to it shows in the digest of whatever uses it."""
            if isinstance(node, ast.Subscript):
                return is_own_data(node.value)
            return type(value_of(node)) in (list, dict, set)

        match statement:
            case ast.For(body=body, orelse=orelse) | ast.If(body=body, orelse=orelse):
                return any(self.has_effect(inner, module) for inner in [*body, *orelse])
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) | ast.AugAssign(target=target):
                owners = (
                    part.value for part in ast.walk(target) if isinstance(part, ast.Attribute | ast.Subscript)
                )
                return ast.unparse(target) == "_" or not all(map(is_own_data, owners))
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))) if is_own_data(owner):
                return False
            case ast.Expr(value=ast.Call(args=[first, *_])) if isinstance(value_of(first), Task):
                return False  # a function that adds checks
            case ast.Expr(value=value):
                lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
                places = (f"{module.__file__}, line {line}" for line in lines)
                return not _is_text(value) and self.declared.isdisjoint(places)
        return not isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    def of_cases(self, check: Check, *how: object) -> str | None:
        """A check keeps its cases while this stays the same. `how` is what else they are made from."""
        options = dataclasses.replace(check.options, explain=None, like=None, own_model=None)
        made = dataclasses.replace(check, rule="-", weight=1, weak=False, options=options)
        return _joined(self.surroundings, self.shared, self.digest([made, how]))

    def of_judges(self, check: Check) -> str:
        return self.digest([check.judge, check.options.own_model]) or self.whole

    def of_likeness(self, check: Check) -> str:
        """Of what turns a known mistake's answer into the pattern of all that are like it."""
        own = self.digest([check.options.like, check.options.tolerance])
        return _joined(self.surroundings, own) or self.whole

    def of_options(self, check: Check) -> str:
        """Of all the code that judging and explaining an answer can come to run, less the check's wording."""
        return _joined(self.surroundings, self.digest([check.judge, check.options])) or self.whole_as_worded

    @functools.cached_property
    def whole(self) -> str:
        """Stands for what cannot be followed."""
        return recipe(self.code)

    @functools.cached_property
    def whole_as_worded(self) -> str:
        """The same, where an `explain` that is written in a call counts too."""
        return folder_digest(self.code.course, self.code.assignment, FEEDBACK)


def _joined(*digests: str | None) -> str | None:
    """None if any is of something that cannot be followed."""
    return None if None in digests else digest(map(str, digests))


def _installed() -> list[str]:
    """The name of each such folder has its package's version."""
    return sorted(path.name for folder in sys.path for path in Path(folder).glob("*.*-info"))
