"""The instructor's file of points, grades, comments, extensions and choices of hand-in."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.course.config import CourseConfig
from grader.course.config_file import suggestion
from grader.course.times import parse_time
from grader.errors import UsageError
from grader.intake.names import letters
from grader.intake.tree import printable
from grader.lms.table import CsvTable, parse_number, read_table, read_text
from grader.report.summary import Attention
from grader.term.decisions import DecisionBatch
from grader.term.schema import Decision
from grader.term.students import Student
from grader.term.term import Term

_COLUMNS = {
    "student": ("student", "student id", "id", "username", "email"),
    "assignment": ("assignment",),
    "task": ("task",),
    "points": ("points", "adjustment"),
    "grade": ("grade", "score"),
    "comment": ("comment", "comments"),
    "due": ("due", "due date", "extension"),
    "submitted": ("submitted",),
    "hand-in": ("hand-in",),
}
_FOR_STAFF = ("", "name", "note", "notes")  # columns that are never read
_EXPECTED = f"It needs a column called student, and any of: {', '.join(list(_COLUMNS)[1:])}."
_NONE = "none"


def read_adjustments(path: Path, term: Term, scope: Sequence[str]) -> list[Attention]:
    """Stores its rows, and returns what to tell staff. A row that names no assignment is for `scope`."""
    table, rows = _read(path)
    source, directory, is_for_group = printable(path.name), term.book.directory, {}
    for line, cells in rows.items():
        with table.blaming(line):
            member = directory.member_named(cells["student"])
            if member:
                term.records.apart.put(member.handle, True)
    batch = DecisionBatch(term.book, scope)
    config, directory = batch.book.config, batch.book.directory
    for line, cells in rows.items():
        with table.blaming(line):
            is_for_group[line] = len(directory.identify(cells["student"])) > 1
    # A member's own row comes first, so that it stands where their group has one too.
    for line in sorted(rows, key=is_for_group.__getitem__):
        cells = rows[line]
        with table.blaming(line):
            assignment, task = place_named(cells["assignment"], cells["task"], config)
            blank = Decision(who=[], assignment=assignment, task=task, kind="points", source=source)
            if any(a.id == assignment and task and a.task(task).manual for a in config.assignments):
                blank.kind = "mark"
            for student in directory.identify(cells["student"]):
                for decision in _decisions(cells, blank, student):
                    batch.add(student, decision, gives_way=is_for_group[line])
    batch.note_what_is_left_out(source)
    batch.store()
    return batch.notices


def _read(path: Path) -> tuple[CsvTable, dict[int, dict[str, str]]]:
    titles = sum(_COLUMNS.values(), ())
    table = read_table(path, read_text(path), titles, _EXPECTED)
    columns = {key: table.column(*spellings) for key, spellings in _COLUMNS.items()}
    if columns["student"] is None:
        raise UsageError(f"{path} does not say whom its rows are for. {_EXPECTED}")
    for title in table.header:
        if letters(title) not in map(letters, (*titles, *_FOR_STAFF)):
            raise UsageError(
                f"{path} has the unknown column {title!r}. {suggestion(title, [*_COLUMNS, 'note'])}"
            )
    return table, {line: {key: table.cell(line, at) for key, at in columns.items()} for line in table.rows}


def _decisions(cells: dict[str, str], blank: Decision, student: Student) -> Iterator[Decision]:
    whole, comment = replace(blank, task=None), cells["comment"]
    for kind in ("due", "submitted"):
        if cells[kind].lower() == _NONE:
            yield replace(whole, kind=kind, is_withdrawal=True)
        elif cells[kind]:
            yield replace(whole, kind=kind, time=parse_time(cells[kind]))
    id = cells["hand-in"].lower()
    if id in (_NONE, "latest"):
        yield replace(whole, kind="hand-in", is_withdrawal=True)
    elif id:
        theirs = {h.id: h for h in student.hand_ins if blank.assignment in (None, h.assignment)}
        if id not in theirs:
            raise ValueError(
                f"{id!r} is not one of this student's in staff/hand-ins.csv. {suggestion(id, theirs)}"
            )
        if theirs[id].refusal:
            raise ValueError(f"{id!r} was refused, so it has no grade to count. {theirs[id].refusal}")
        yield replace(whole, kind="hand-in", assignment=theirs[id].assignment, text=id)
    if cells["grade"] and (cells["points"] or blank.task):
        raise ValueError("a grade stands for a whole assignment. Leave out the points and the task.")
    if cells["grade"].lower() in ("ex", "excused"):
        yield replace(whole, kind="grade", text=comment)
    elif cells["grade"] or cells["points"]:
        decision = replace(blank, kind="grade") if cells["grade"] else blank
        cell = cells["grade"] or cells["points"]
        if cell.lower() == _NONE:
            yield replace(decision, is_withdrawal=True)
        else:
            points = parse_number(cell)
            if points is None:
                raise ValueError(f"{cell!r} is not a number of points. Write it like -2.5.")
            yield replace(decision, points=points, text=comment)
    elif comment:
        yield replace(blank, kind="comment", text=comment, is_withdrawal=comment.lower() == _NONE)


def place_named(assignment: str, task: str, config: CourseConfig) -> tuple[str | None, str | None]:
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
