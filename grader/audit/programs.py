"""The programs that an audit grades: the solution, with some of its functions changed."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.source.definitions import functions_of

Files = dict[str, str]  # the source of each file that holds a task
Change = TypeVar("Change")

_FILLED = """
def _filled(value, fill):
    if type(value) is dict:
        return {key: _filled(part, fill) for key, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_filled(part, fill) for part in value)
    try:
        return value * 0 + fill
    except TypeError:
        return None
"""


def solution_of(course: Course, assignment: AssignmentConfig) -> Files:
    return {name: content.decode() for name, content in course.solution_files(assignment).items()}


def changed_functions(right: str, wrong: str) -> set[str]:
    before, after = (
        {name: ast.dump(node) for name, node in functions_of(ast.parse(source)).items()}
        for source in (right, wrong)
    )
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def with_bodies(files: Files, bodies: Mapping[str, str]) -> Files:
    def set_body(function: ast.FunctionDef, body: str) -> None:
        function.body = ast.parse(body).body

    return _changed(files, bodies, set_body)


def with_placeholders(files: Files, fills: Mapping[str, int]) -> Files:
    """Each of these functions returns its fill wherever the right answer has a number."""

    def fill_answers(function: ast.FunctionDef, fill: int) -> None:
        for statement in returns_of(function):
            if statement.value:
                statement.value = ast.Call(ast.Name("_filled"), [statement.value, ast.Constant(fill)], [])
        function.body[:0] = ast.parse(_FILLED).body

    return _changed(files, fills, fill_answers)


def _changed(
    files: Files, changes: Mapping[str, Change], apply: Callable[[ast.FunctionDef, Change], None]
) -> Files:
    changed = {}
    for file, source in files.items():
        module = ast.parse(source)
        for name, function in functions_of(module).items():
            if name in changes:
                apply(function, changes[name])
        changed[file] = ast.unparse(module)
    return changed


def returns_of(node: ast.AST) -> Iterator[ast.Return]:
    """A function's own, and not those of functions inside it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from returns_of(child)
