"""Places in a notebook as its author sees them. Grading knows only the module that its cells made."""

import bisect
import copy
import re

from grader.result import AssignmentResult, Edit, Frame, Location, Note


def in_cells(assignment: AssignmentResult) -> AssignmentResult:
    if not assignment.cells:
        return assignment
    assignment, module = for_a_notebook(assignment), _notebook_file(assignment)

    def moved(file: str, line: int) -> tuple[str, int]:
        at = bisect.bisect(assignment.cells, (line, 0)) - 1
        if file != module or at < 0:
            return file, line
        heading, number = assignment.cells[at]
        return f"notebook cell {number}", line - heading

    places: list[Edit | Frame | Location | Note] = [*assignment.notes]
    for task in assignment.tasks:
        places += [*task.edits, *filter(None, [task.location])]
        for excerpt in filter(None, [task.source, task.changed_later]):
            excerpt.file, excerpt.first_line = moved(excerpt.file, excerpt.first_line)
        for failure in filter(None, (check.failure for check in task.checks)):
            places += failure.traceback
    for place in {id(place): place for place in places}.values():
        if place.file and place.line:
            place.file, place.line = moved(place.file, place.line)
    return assignment


def for_a_notebook(assignment: AssignmentResult) -> AssignmentResult:
    """A copy whose examples run in a cell, where the student's code is at hand and is no module."""
    assignment, module = (
        copy.deepcopy(assignment),
        _notebook_file(assignment).removesuffix(".py").replace("/", "."),
    )
    for task in assignment.tasks:
        for failure in filter(None, (check.failure for check in task.checks)):
            code = re.sub(rf"(?m)^from {module} import .*\n", "", failure.code)
            code = re.sub(rf"(?m)^import {module}$", f"import {module} as {module}", code)
            failure.code = re.sub(rf"(?m)^import {module} as ", "import __main__ as ", code).lstrip("\n")
    return assignment


def _notebook_file(assignment: AssignmentResult) -> str:
    return assignment.notebook_file or f"{assignment.id}.py"
