"""Marks as a CSV file, which assistants fill in or export from their own copy of the folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from grader.errors import UsageError
from grader.files import digest
from grader.intake.tree import printable
from grader.lms.table import MAX_BYTES, parse_number, read_table, read_text, table_file
from grader.marking import rubric as rubrics
from grader.marking.answer import Answer
from grader.marking.desk import Desk
from grader.marking.written import written_answer
from grader.report.text import clip, number, visible
from grader.term.adjustments import place_named
from grader.term.facts import Rival, RubricItem
from grader.term.students import Student

_HEADER = ["student", "name", "assignment", "task", "answer", "out of", "points", "comment", "rubric"]
_COLUMNS = {
    "student": ("student", "student id", "id", "username", "email", "name"),
    "assignment": ("assignment",),
    "task": ("task", "question"),
    "points": ("points", "mark", "marks", "score"),
    "out of": ("out of",),
    "comment": ("comment", "comments", "feedback"),
    "rubric": ("rubric",),
    "version": ("version",),
}
_EXPECTED = "It needs the columns student, task and points. `grader mark --export` writes one to fill in."
_VERSION = re.compile(r"(s[0-9a-f]{10})\.([0-9a-f]*)\.([0-9a-f.]+)")
_GUARD = re.compile(r"""(^|[;\t\n])'(?=[\s"]*[=+@-])""")  # what `table_file` puts before a would-be formula
_LONGEST_ANSWER = 20_000  # a spreadsheet's cell holds 32,767 characters


@dataclass
class Row:
    answer: Answer
    mark: Rival
    earlier: list[str]  # the stamps of the marks that the answer had where the sheet was written


def stamp(points: float | None, text: str) -> str:
    """The same for a mark that has been through a spreadsheet, or has its items in another order."""
    lines = sorted(filter(None, (" ".join(line.split()) for line in _plain(text).split("\n"))))
    return digest(["" if points is None else number(points), *lines])[:6]


def stamps(desk: Desk, answer: Answer) -> list[str]:
    """Of every mark that it has had, from none at all to the one that it has now."""
    marks = [None, *desk.history(answer), answer.mark]
    return [key for key, _ in groupby(stamp(m.points, m.text) if m else stamp(None, "") for m in marks)]


def write_sheet(desk: Desk, hide_names: bool, place: str | None = None) -> bytes:
    """A row for each answer to a manual task, and for each other task that has had a mark."""
    roll = desk.roll
    answers = [a for a in desk.answers() if place in (None, a.place, a.task.id)]
    answers = [a for a in answers if a.task.manual or any(desk.history(a))]
    answers.sort(key=lambda a: (a.place, roll.order(a.student, hide_names)))

    def rows() -> Iterator[Sequence[str | float | None]]:
        yield [*_HEADER, "version"]
        for a in answers:
            cells = written_answer(desk.term.files(a.hand_in), a.assignment, a.task) if a.task.manual else []
            work = a.mark.work if a.mark else a.hand_in.work
            yield [
                a.alias if hide_names else a.student.id,
                roll.label(a.student, hide_names),
                a.assignment.id,
                a.task.id,
                clip(visible("\n\n".join(cell.text for cell in cells)), _LONGEST_ANSWER),
                a.task.points,
                a.points,
                a.marking.comment,
                rubrics.words(rubrics.ticked(desk.rubric(a.place), a.marking), ""),
                ".".join([a.alias, work[:8] or "0", *stamps(desk, a)]),
            ]

    if not answers:
        raise UsageError(
            f"There is nothing to export{f' for {place}' if place else ''}: no answer, and no mark."
        )
    if len(sheet := table_file(rows(), for_excel=True)) > MAX_BYTES * 0.8:
        raise UsageError("That sheet would be too large to import again. Export one task at a time.")
    return sheet


def read_sheet(desk: Desk, path: Path) -> list[Row]:
    table = read_table(path, read_text(path), sum(_COLUMNS.values(), ()), _EXPECTED)
    columns = {key: table.column(*spellings) for key, spellings in _COLUMNS.items()}
    if missing := [key for key in ("student", "task", "points") if columns[key] is None]:
        raise UsageError(f"{path.name} has no column called {missing[0]}. {_EXPECTED}")
    rows: dict[str, Row] = {}
    for line, texts in table.rows.items():
        cells = {key: "" if at is None else _plain(texts[at]) for key, at in columns.items()}
        cells |= {key: _plain(table.cell(line, columns[key])) for key in ("student", "points")}
        try:
            row = _row(desk, cells, printable(path.name))
        except (ValueError, UsageError) as error:
            table.fail(line, f"{error} Nothing was taken in.")
        if row and rows.setdefault(row.answer.id, row).mark != row.mark:
            table.fail(line, "an earlier row gives this answer another mark. Keep one of the two.")
    return list(rows.values())


def _row(desk: Desk, cells: dict[str, str], source: str) -> Row | None:
    version = _VERSION.fullmatch(cells["version"])
    if cells["version"] and not version:
        raise ValueError("its version was changed. Put that back, or leave it empty.")
    alias, work, earlier = version.groups() if version else ("", "", stamp(None, ""))
    is_blank = not (cells["points"] or cells["comment"] or cells["rubric"])
    if is_blank and "." not in earlier:
        return None
    student = _student(desk, cells["student"], alias)
    place = place_named(cells["assignment"], cells["task"], desk.roll.book.config)
    answer = next((a for a in desk.answers(student) if (a.assignment.id, a.task.id) == place), None)
    if answer is None:
        raise ValueError(
            "this student has no graded work for such a task here, or a grade for the whole assignment."
            if cells["task"]
            else "it names no task."
        )
    if (out_of := parse_number(cells["out of"])) and number(out_of) != number(answer.task.points):
        raise ValueError(
            f"it is out of {number(out_of)}, but the task is worth {number(answer.task.points)}."
        )
    items = [rubrics.item_in(line) for line in cells["rubric"].split("\n") if line.strip()]
    rubrics.check(items, cells["comment"], answer.task.points)
    works = (hand_in.work for hand_in in student.hand_ins if hand_in.assignment == answer.assignment.id)
    mark = Rival(
        who=student.who,
        assignment=answer.assignment.id,
        task=answer.task.id,
        points=_points(desk, answer, cells["points"], items),
        items=items,
        comment=cells["comment"],
        work=next((each for each in works if each.startswith(work)), work) if work else answer.hand_in.work,
        source=source,
    )
    return Row(answer, mark, earlier.split("."))


def _student(desk: Desk, name: str, alias: str) -> Student:
    roll = desk.roll
    written_for = roll.by_alias.get(alias)
    try:
        student = roll.by_alias.get(name) or desk.term.student(name)
    except UsageError:
        if not (written_for and re.fullmatch(r"[\d.,E+]+", name)):
            raise
        return written_for  # a spreadsheet has taken the id for a number, and changed it
    if written_for not in (None, student):
        raise ValueError("its version is that of another student's row. Were only some columns sorted?")
    return student


def _points(desk: Desk, answer: Answer, cell: str, items: list[RubricItem]) -> float | None:
    most = answer.task.points
    if items and not answer.task.manual:
        raise ValueError("only a task that is marked by hand has a rubric.")
    if not cell:
        return rubrics.total(rubrics.base(desk.rubric(answer.place), most), items, most) if items else None
    least, points = 0 if answer.task.manual else -most, parse_number(cell)
    if points is None or not least <= points <= most:
        raise ValueError(f"{cell!r} is not a number of points from {number(least)} up to {number(most)}.")
    return points


def _plain(cell: str) -> str:
    return _GUARD.sub(r"\1", cell.replace("\r\n", "\n").replace("\r", "\n")).strip()
