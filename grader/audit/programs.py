"""The programs that an audit grades: the solution, with some of its functions changed."""

import ast
from collections.abc import Iterator, Mapping

from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.source.definitions import functions_of
from grader.source.text import with_body

Files = dict[str, str]  # the source of each file that holds a task

_FILLED = """\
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


def functions_in(files: Files) -> dict[str, ast.FunctionDef]:
    functions: dict[str, ast.FunctionDef] = {}
    for source in files.values():
        functions |= functions_of(ast.parse(source))
    return functions


def changed_functions(right: str, wrong: str) -> set[str]:
    before, after = _dumped_functions(right), _dumped_functions(wrong)
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def _dumped_functions(source: str) -> dict[str, str]:
    return {name: ast.dump(node) for name, node in functions_of(ast.parse(source)).items()}


def body_of(function: ast.FunctionDef) -> str:
    return "\n".join(ast.unparse(statement) for statement in function.body)


def with_bodies(files: Files, bodies: Mapping[str, str]) -> Files:
    """`bodies` has the new source of each function or method, by its name as a target."""
    changed = {}
    for file, source in files.items():
        module = ast.parse(source)
        source = ast.unparse(module)  # without the markers of gaps, of which a cut could leave one of a pair
        for target in bodies.keys() & functions_of(module).keys():
            source = with_body(source, target, bodies[target])
        changed[file] = source
    return changed


def with_placeholders(files: Files, fills: Mapping[str, int]) -> Files:
    """Each of these functions returns its fill wherever the right answer has a number."""
    functions, bodies = functions_in(files), {}
    for target, fill in fills.items():
        for statement in returns_of(functions[target]):
            if statement.value:
                statement.value = ast.Call(ast.Name("_filled"), [statement.value, ast.Constant(fill)], [])
        bodies[target] = _FILLED + body_of(functions[target])
    return with_bodies(files, bodies)


def returns_of(node: ast.AST) -> Iterator[ast.Return]:
    """A function's own, and not those of functions inside it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from returns_of(child)
