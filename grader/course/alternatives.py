"""An assignment's other valid solutions, as files that a student could hand in."""

import ast
from pathlib import Path

from grader.course.code import CourseCode
from grader.course.definitions import extract
from grader.errors import UsageError


def alternative_sources(code: CourseCode) -> dict[Path, str]:
    """Given code that one imports from the solution is written out in place of the import."""
    return {path: _completed(code, path) for path in code.alternatives}


def _completed(code: CourseCode, path: Path) -> str:
    source, assignment = path.read_text(encoding="utf-8-sig"), code.assignment
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return source  # grading it will say what is wrong
    lines = source.split("\n")
    for node in reversed(statements):
        if isinstance(node, ast.ImportFrom) and (node.level, node.module) == (2, assignment.id):
            names = list(map(ast.unparse, node.names))
            for name in (name for name in names if name not in assignment.given):
                raise UsageError(
                    f"{path}, line {node.lineno}: an alternative may import from the solution only what "
                    f"assignments.yaml lists under `given`, and not `{name}`."
                )
            lines[node.lineno - 1 : node.end_lineno] = [extract(code.course.solution(assignment), names)]
    return "\n".join(lines)
