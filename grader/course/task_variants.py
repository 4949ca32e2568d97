"""The variants of one task: the solution with one slip in that task's own code."""

import ast
from collections.abc import Collection

from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.source.definitions import find_function
from grader.source.dependencies import needed_by, parts_named, parts_of
from grader.source.edits.variants import IGNORED_ARGUMENT, Variant, variants_of


def task_variants(code: CourseCode, task: TaskConfig) -> list[Variant]:
    """Of its function, and of the helpers that it reaches without passing through another task."""
    source = code.course.source_of(code.assignment, task)
    others = [other.target for other in code.assignment.tasks if other.id != task.id]
    return variants_of(source, _own_functions(source, task.target, others))


def _own_functions(source: str, target: str, other_targets: Collection[str]) -> list[str]:
    parts = parts_of(ast.parse(source))
    others = parts_named(other_targets, parts)
    needed = needed_by(parts_named([target], parts), parts, stop_at=others)
    names = [
        part.names[0] for part in needed if isinstance(part.node, ast.FunctionDef) and part not in others
    ]
    return sorted(names, key=lambda name: name != target)


def is_idle(variant: Variant) -> bool:
    """Whether it ignores an argument that the solution uses, or hands one back."""
    read, returned = _parameters_read_and_returned(variant.source, variant.function)
    should_read, may_return = _parameters_read_and_returned(variant.solution, variant.function)
    return variant.kind == IGNORED_ARGUMENT or bool(should_read - read or returned - may_return)


def _parameters_read_and_returned(source: str, target: str) -> tuple[set[str], set[str]]:
    function = find_function(ast.parse(source), target)
    nodes = list(ast.walk(function)) if function else []
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    returned = {ast.unparse(node) for node in nodes if isinstance(node, ast.Return)}
    return read & parameters, {name for name in parameters if f"return {name}" in returned}
