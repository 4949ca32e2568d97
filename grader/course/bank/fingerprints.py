"""Digests of what the course's code does, whatever its wording."""

import ast
import contextlib
import functools
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.course.bank.sources import FEEDBACK, content, settings_of, source_files
from grader.course.code import CourseCode
from grader.course.definitions import statements_for
from grader.course.location import Course
from grader.course.notebook import solution_source
from grader.data import wire
from grader.files import digest
from grader.sandbox.child.source import names_bound

# The arguments of the authoring calls that no case and no accepted answer depends on.
_WEIGHING = ("rule", "weight", "weak", "explain")
_WORDING = {"expect": ("hint", "name"), "Task": ("explain",)}
_WORDING |= dict.fromkeys((".check", ".threshold", ".judge", "law"), _WEIGHING)
_ABOUT = ("__doc__", "__module__", "declared_at")  # attributes that change nothing that an object does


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


def judge_digest(judge: object) -> str:
    """Of a function, and of all in the course that it can reach by name."""
    return digest(_Walk().parts(judge))


class _Walk:
    def __init__(self) -> None:
        self.seen: dict[int, Any] = {}

    def parts(self, value: Any) -> Iterator[str | bytes]:
        with contextlib.suppress(wire.CannotCarry):
            others: list[Any] = []
            yield wire.encode(value, others.append)
            for other in others:
                if id(other) not in self.seen:
                    self.seen[id(other)] = other
                    yield from self.parts(_insides(other))


def _insides(value: Any) -> Any:
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, types.FunctionType):
        held = [cell.cell_contents for cell in value.__closure__ or ()]
        if not _is_the_courses(value):
            return [value.__qualname__, held]
        code = value.__code__
        if value.__doc__ is not None and code.co_consts[:1] == (value.__doc__,):
            code = code.replace(co_consts=(None, *code.co_consts[1:]))
        return [code, value.__defaults__, value.__kwdefaults__, held, list(_named(code, value.__globals__))]
    if isinstance(value, type):
        members = {name: member for name, member in vars(value).items() if name != "__doc__"}
        is_code = (types.FunctionType, property, functools.cached_property, staticmethod, classmethod)
        own = [m for name, m in members.items() if isinstance(m, is_code) or not name.startswith("_")]
        return [value.__qualname__, *([value.__bases__, own] if _is_the_courses(value) else [])]
    if isinstance(value, types.ModuleType):
        return value.__name__.rpartition(".")[2]
    # Methods, partial and cached functions, properties, patterns and other objects.
    links = ("__func__", "__self__", "__wrapped__", "func", "args", "keywords", "fget")
    names = [*links, *getattr(value, "__struct_fields__", ()), *getattr(type(value), "__slots__", ())]
    state = {name: getattr(value, name, None) for name in names if not name.endswith("weakref__")}
    if not type(value).__module__.startswith("hypothesis"):
        attributes = getattr(value, "__dict__", {})
        state |= {name: part for name, part in attributes.items() if name not in _ABOUT}
    return [type(value), state, list(value) if isinstance(value, tuple) else None]


def _named(code: types.CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    names = sorted(_names(code))
    scopes = [scope]
    for each in scopes:  # which grows by the modules of the course that are named
        for value in (each[name] for name in names if name in each and not name.startswith("__")):
            yield value
            is_ours = isinstance(value, types.ModuleType) and value.__name__.startswith("_course_")
            if is_ours and not any(vars(value) is known for known in scopes):
                scopes.append(vars(value))


def _names(code: types.CodeType) -> set[str]:
    inner = (_names(part) for part in code.co_consts if isinstance(part, types.CodeType))
    return set(code.co_names).union(*inner)


def _is_the_courses(value: Any) -> bool:
    return str(value.__module__).startswith("_course_")
