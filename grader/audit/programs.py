"""Modules by function: what a task can reach, what a mistake changes, and two mistakes as one."""

import ast
import functools
from collections.abc import Iterator

from grader.course.config import AssignmentConfig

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


def functions_of(module: ast.Module) -> dict[str, ast.FunctionDef]:
    """By name, which for a method is `Class.method`."""
    found: dict[str, ast.FunctionDef] = {}
    for top in module.body:
        prefix, members = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        found |= {prefix + node.name: node for node in members if isinstance(node, ast.FunctionDef)}
    return found


@functools.cache
def _parts(source: str) -> dict[str, str]:
    """The code of each function, and under "" all that is outside them."""
    module = ast.parse(source)
    parts = {}
    for name, function in functions_of(module).items():
        parts[name] = ast.unparse(function)
        function.body, function.args = [], ast.arguments([], [], None, [], [], None, [])
    return parts | {"": ast.unparse(module)}


def changed(right: str, wrong: str) -> set[str]:
    """The functions that differ, with "" if anything outside them does."""
    before, after = _parts(right), _parts(wrong)
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def reach(source: str, assignment: AssignmentConfig) -> dict[str, set[str]]:
    """For each task, the functions that its checks may come to run, as far as names can tell."""
    module = ast.parse(source)
    functions = functions_of(module)

    def mentioned_in(node: ast.AST) -> set[str]:
        names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
        attributes = {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}
        return {
            name
            for name in functions
            for owner, _, method in [name.rpartition(".")]
            if (
                method in attributes or (owner in names and method.startswith("__"))
                if owner
                else name in names
            )
        }

    calls = {name: mentioned_in(function) for name, function in functions.items()}
    outside = [node for node in module.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
    at_import = mentioned_in(ast.Module(outside, []))
    reached = {}
    for task in assignment.tasks:
        targets = {each.target for each in [task, *assignment.upstream(task.id)]}
        special = (f"{task.target.partition('.')[0]}.__", f"{task.target}.")  # the task may be a whole class
        found = {name for name in functions if name in targets or name.startswith(special)} | at_import
        while more := set().union(*(calls[name] for name in found)) - found:
            found |= more
        reached[task.id] = found | {""}
    return reached


def combined(right: str, first: str, second: str) -> str | None:
    """With the changes that each makes to the right module. None if they change one function."""
    ones, others = changed(right, first), changed(right, second)
    if ones & others:
        return None
    if "" in others:
        first, second, others = second, first, ones
    module = ast.parse(first)
    kept, taken = functions_of(module), functions_of(ast.parse(second))
    for name in others:
        vars(kept[name]).update(vars(taken[name]))
    return ast.unparse(module)


def with_bodies(source: str, bodies: dict[str, str]) -> str:
    module = ast.parse(source)
    functions = functions_of(module)
    for name, body in bodies.items():
        functions[name].body = ast.parse(body).body
    return ast.unparse(module)


def returns_of(node: ast.AST) -> Iterator[ast.Return]:
    """A function's own, and not those of functions inside it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return):
            yield child
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield from returns_of(child)


def with_placeholders(source: str, fills: dict[str, int]) -> str:
    """Each of these functions returns its fill wherever the right answer has a number."""
    module = ast.parse(source)
    functions = functions_of(module)
    for name, fill in fills.items():
        for statement in returns_of(functions[name]):
            if statement.value:
                statement.value = ast.Call(ast.Name("_filled"), [statement.value, ast.Constant(fill)], [])
        functions[name].body[:0] = ast.parse(_FILLED).body
    return ast.unparse(module)
