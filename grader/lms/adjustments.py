"""The instructor's file of points, comments and extensions."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from grader.course.config import CourseConfig
from grader.course.config_file import suggestion
from grader.course.times import parse_time
from grader.errors import UsageError
from grader.intake.names import letters
from grader.lms.table import parse_number, read_table
from grader.result import Adjustment

_COLUMNS = {
    "student": ("student", "student id", "id", "username", "email"),
    "assignment": ("assignment",),
    "task": ("task",),
    "points": ("points", "adjustment"),
    "comment": ("comment", "comments"),
    "due": ("due", "due date", "extension"),
    "submitted": ("submitted",),
}
_FOR_STAFF = ("", "name", "note", "notes")  # columns that are never read
_EXPECTED = f"It needs a column called student, and any of: {', '.join(list(_COLUMNS)[1:])}."


class Decisions(Struct):
    """All that the file says of one student. Times are by assignment id, and None stands for all."""

    adjustments: list[Adjustment] = []
    due: dict[str | None, datetime] = {}
    submitted: dict[str | None, datetime] = {}


def read_adjustments(
    path: Path, config: CourseConfig, identify: Callable[[str], str]
) -> dict[str, Decisions]:
    """`identify` gives the student that a cell names, or raises ValueError with the reason."""
    titles = sum(_COLUMNS.values(), ())
    table = read_table(path, titles, _EXPECTED)
    columns = {key: table.column(*spellings) for key, spellings in _COLUMNS.items()}
    if columns["student"] is None:
        raise UsageError(f"{path} does not say whom its rows are for. {_EXPECTED}")
    for title in table.header:
        if letters(title) not in map(letters, (*titles, *_FOR_STAFF)):
            raise UsageError(
                f"{path} has the unknown column {title!r}. {suggestion(title, [*_COLUMNS, 'note'])}"
            )
    decisions: dict[str, Decisions] = defaultdict(Decisions)
    for line in table.rows:
        cells = {key: table.cell(line, at) for key, at in columns.items()}
        try:
            _record(cells, decisions[identify(cells["student"])], config)
        except ValueError as error:
            table.fail(line, str(error))
    return dict(decisions)


def _record(cells: dict[str, str], decisions: Decisions, config: CourseConfig) -> None:
    assignment, task = _place(cells["assignment"], cells["task"], config)
    for column, times in (("due", decisions.due), ("submitted", decisions.submitted)):
        if not cells[column]:
            continue
        if not any(a.due for a in config.assignments if assignment in (None, a.id)):
            raise ValueError(f"{column!r} needs a due date in assignments.yaml. Add one there.")
        time = parse_time(cells[column])
        if times.setdefault(assignment, time) != time:
            raise ValueError(f"an earlier row gives this student another {column!r}. Keep one of the two.")
    points = parse_number(cells["points"] or "0")
    most = sum(t.points for a in config.assignments if assignment in (None, a.id) for t in a.tasks)
    if points is None or abs(points) > most:
        raise ValueError(f"{cells['points']!r} is not a number of points up to {most:g}. Write it like -2.5.")
    if points or cells["comment"]:
        new = Adjustment(
            kind="manual", points=points, comment=cells["comment"], assignment=assignment, task=task
        )
        if new in decisions.adjustments:
            raise ValueError("this repeats an earlier row. Delete it, or add up the points in one row.")
        decisions.adjustments.append(new)


def _place(assignment: str, task: str, config: CourseConfig) -> tuple[str | None, str | None]:
    assignments = config.assignments
    if assignment:
        assignments = [a for a in assignments if letters(assignment) in (letters(a.id), letters(a.title))]
        if len(assignments) != 1:
            known = [a.id for a in config.assignments]
            raise ValueError(f"{assignment!r} is not an assignment's id. {suggestion(assignment, known)}")
    if not task:
        return assignments[0].id if assignment else None, None
    tasks = [(a.id, t) for a in assignments for t in a.tasks]
    places = [(id, t.id) for id, t in tasks if letters(task) in (letters(t.id), letters(t.target))]
    if not places:
        raise ValueError(f"there is no task {task!r}. {suggestion(task, [t.id for _, t in tasks])}")
    if len(places) > 1:
        raise ValueError(
            f"{task!r} is a task of {' and '.join(id for id, _ in places)}. Name the assignment."
        )
    return places[0]
