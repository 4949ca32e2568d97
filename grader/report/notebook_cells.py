"""Places in a notebook as its author sees them. Grading knows only the module that its cells made."""

import bisect
import re
from typing import TypeVar

from msgspec.structs import replace

from grader.result import AssignmentResult, Edit, Excerpt, Frame, Location, Note

Placed = TypeVar("Placed", Edit, Frame, Location, Note)


def in_cells(assignment: AssignmentResult) -> AssignmentResult:
    """A copy in which each line of the notebook's module is a line of a cell."""
    if not assignment.cells:
        return assignment
    module = _notebook_file(assignment)

    def in_cell(file: str, line: int) -> tuple[str, int]:
        at = bisect.bisect(assignment.cells, (line, 0)) - 1
        if file != module or at < 0:
            return file, line
        heading, number = assignment.cells[at]
        return f"notebook cell {number}", line - heading

    def moved(place: Placed) -> Placed:
        if not (place.file and place.line):
            return place
        file, line = in_cell(place.file, place.line)
        return replace(place, file=file, line=line)

    def moved_excerpt(excerpt: Excerpt | None) -> Excerpt | None:
        return Excerpt(*in_cell(excerpt.file, excerpt.first_line), excerpt.text) if excerpt else None

    copy = for_a_notebook(assignment)
    copy.notes = [moved(note) for note in copy.notes]
    for task in copy.tasks:
        task.edits = [moved(edit) for edit in task.edits]
        task.location = moved(task.location) if task.location else None
        task.source, task.changed_later = moved_excerpt(task.source), moved_excerpt(task.changed_later)
        for check in task.checks:
            if check.failure:
                check.failure.traceback = [moved(frame) for frame in check.failure.traceback]
    return copy


def for_a_notebook(assignment: AssignmentResult) -> AssignmentResult:
    """With copies of its tasks and failures, whose examples run in a cell, where there is no module."""
    module = _notebook_file(assignment).removesuffix(".py").replace("/", ".")
    tasks = []
    for task in assignment.tasks:
        checks = []
        for check in task.checks:
            if check.failure:
                code = _without_module(check.failure.code, module)
                check = replace(check, failure=replace(check.failure, code=code))
            checks.append(check)
        tasks.append(replace(task, checks=checks))
    return replace(assignment, tasks=tasks)


def _without_module(code: str, module: str) -> str:
    code = re.sub(rf"(?m)^from {module} import .*\n", "", code)
    code = re.sub(rf"(?m)^import {module}$", f"import {module} as {module}", code)
    return re.sub(rf"(?m)^import {module} as ", "import __main__ as ", code).lstrip("\n")


def _notebook_file(assignment: AssignmentResult) -> str:
    return assignment.notebook_file or f"{assignment.id}.py"
