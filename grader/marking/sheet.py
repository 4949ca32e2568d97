"""Marks as a CSV file, which assistants fill in or export from their own copy of the folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from grader.errors import UsageError
from grader.files import digest
from grader.intake.tree import printable
from grader.lms.table import MAX_BYTES, parse_number, read_table, read_text, table_file, unguarded
from grader.marking import rubric as rubrics
from grader.marking.markbook import Answer, Markbook
from grader.marking.written_answers import written_answer
from grader.report.text import clip, number, visible
from grader.term import migrations
from grader.term.adjustments import place_named
from grader.term.schema import RubricItem, SheetMark
from grader.term.students import Student

_HEADER = ["student", "name", "assignment", "task", "answer", "checks gave", "score now", "out of"]
_HEADER += ["points", "comment", "rubric", "version"]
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
_VERSION = re.compile(r"(?:v2\.)?(s[0-9a-f]{10})\.([0-9a-f]*)\.([0-9a-f.]+)")
_LONGEST_ANSWER = 20_000  # a spreadsheet's cell holds 32,767 characters


@dataclass
class Row:
    answer: Answer
    mark: SheetMark
    earlier: list[str]  # the stamps of the marks that the answer had where the sheet was written
    written: str  # the stamp of the row, before its items became those of our rubric
    is_emptied: bool  # its score is gone, and that may be an accident
    has_changed_item: bool


def stamp(points: float | None, text: str) -> str:
    """The same for a mark that has been through a spreadsheet, or has its items in another order."""
    lines = sorted(filter(None, (" ".join(line.split()) for line in unguarded(text).split("\n"))))
    return digest(["" if points is None else number(points), *lines])[:6]


def stamps(markbook: Markbook, answer: Answer) -> list[str]:
    """Of every mark that it has had, from none at all to the one that it has now."""
    marks = [(None, ""), *((mark.points, mark.text) for mark in markbook.history(answer))]
    marks.append((answer.own_score, answer.mark.text if answer.mark else ""))
    return [key for key, _ in groupby(stamp(*mark) for mark in marks)]


def write_sheet(markbook: Markbook, hide_names: bool, place: str | None = None) -> bytes:
    """A row for each answer to the one task, or else to a manual task or one that has had a mark."""
    roll = markbook.roll
    answers = []
    for assignment in roll.book.assignments:
        if place is None:
            listed = markbook.to_look_at(assignment)
            answers += [a for a in listed if a.task.manual or a.group_mark or markbook.history(a)]
        elif any(place in (task.id, f"{assignment.id}.{task.id}") for task in assignment.tasks):
            for student in roll.aliases:
                answers += [
                    a for a in markbook.answers_of(student, assignment) if place in (a.task.id, a.place)
                ]
    answers.sort(key=lambda a: (a.place, roll.order(a.student, hide_names)))

    def rows() -> Iterator[Sequence[str | float | None]]:
        yield _HEADER
        for a in answers:
            cells = (
                written_answer(markbook.term.files(a.hand_in), a.assignment, a.task) if a.task.manual else []
            )
            work = a.mark.work if a.mark else a.hand_in.work
            yield [
                a.alias if hide_names else a.student.id,
                roll.label(a.student, hide_names),
                a.assignment.id,
                a.task.id,
                clip(visible("\n\n".join(cell.text for cell in cells)), _LONGEST_ANSWER),
                None if a.task.manual else a.checked.score,
                a.score,
                a.task.points,
                a.own_score,
                a.marking.comment,
                a.mark.text.removesuffix(a.marking.comment.strip()).strip() if a.mark else "",
                ".".join(["v2", a.alias, work[:8] or "0", *stamps(markbook, a)]),
            ]

    if not answers:
        which = f" for {place}" if place else ""
        raise UsageError(f"There is nothing to export{which}: no answer, and no mark.")
    sheet = table_file(rows(), for_excel=True)
    if len(sheet) > MAX_BYTES * 0.8:
        raise UsageError("That sheet would be too large to import again. Export one task at a time.")
    return sheet


def read_sheet(markbook: Markbook, path: Path) -> list[Row]:
    table = read_table(path, read_text(path), sum(_COLUMNS.values(), ()), _EXPECTED)
    columns = {key: table.column(*spellings) for key, spellings in _COLUMNS.items()}
    for required in ("student", "task", "points"):
        if columns[required] is None:
            raise UsageError(f"{path.name} has no column called {required}. {_EXPECTED}")
    rows: dict[str, Row] = {}
    for line, texts in table.rows.items():
        cells = {key: "" if at is None else unguarded(texts[at]) for key, at in columns.items()}
        cells |= {key: unguarded(table.cell(line, columns[key])) for key in ("student", "points")}
        with table.blaming(line, "Nothing was taken in."):
            row = _row(markbook, cells, printable(path.name))
        if row and rows.setdefault(row.answer.id, row).mark != row.mark:
            table.fail(line, "an earlier row gives this answer another mark. Keep one of the two.")
    return list(rows.values())


def _row(markbook: Markbook, cells: dict[str, str], source: str) -> Row | None:
    if _is_blank(cells):
        return None
    alias, _, _ = _version(cells)
    student = _student(markbook, cells["student"], alias)
    assignment, task = place_named(cells["assignment"], cells["task"], markbook.roll.book.config)
    answer = markbook.answer(student, f"{assignment}.{task}") if task else None
    if answer is None:
        raise ValueError(
            "this student has no graded work for such a task here, or a grade for the whole assignment."
            if cells["task"]
            else "it names no task."
        )
    out_of = parse_number(cells["out of"])
    if out_of and number(out_of) != number(answer.task.points):
        raise ValueError(
            f"it is out of {number(out_of)}, but the task is worth {number(answer.task.points)}."
        )
    history = markbook.history(answer, ("mark", "group mark"))
    cells = migrations.sheet_row(cells, answer.task, answer.checked.score, history, stamp)
    return None if _is_blank(cells) else _marked_row(markbook, answer, cells, source)


def _is_blank(cells: dict[str, str]) -> bool:
    """It has no mark, and never had one."""
    _, _, earlier = _version(cells)
    return not (cells["points"] or cells["comment"] or cells["rubric"] or earlier[1:])


def _version(cells: dict[str, str]) -> tuple[str, str, list[str]]:
    """Whose row it is, the start of the digest of their work, and the stamps of its marks so far."""
    if not cells["version"]:
        return "", "", [stamp(None, "")]
    version = _VERSION.fullmatch(cells["version"])
    if not version:
        raise ValueError("its version was changed. Put that back, or leave it empty.")
    return version[1], version[2], version[3].split(".")


def _marked_row(markbook: Markbook, answer: Answer, cells: dict[str, str], source: str) -> Row:
    _, work, earlier = _version(cells)
    most, comment = answer.task.points, cells["comment"]
    lines = [rubrics.item_in(line) for line in cells["rubric"].split("\n") if line.strip()]
    rubrics.check(lines, comment, most)
    if lines and not answer.task.manual:
        raise ValueError("only a task that is marked by hand has a rubric.")
    rubric, score = rubrics.ready_for(markbook.rubric(answer.place), lines), _score(cells["points"], most)
    written = stamp(score, rubrics.words(lines, comment))
    is_edited = written != earlier[-1]
    items = [rubrics.our_item(rubric, line) for line in lines]
    if lines and (score is None or number(score) == number(rubrics.total(rubric, lines, most))):
        # A typed score stays as it is, beside items that have no points.
        if score is None or any(line.points for line in lines):
            score = rubrics.total(rubric, items, most)
    elif is_edited and any(line.points for line in lines) and not _has_had(markbook, answer, lines):
        raise ValueError(
            f"its rubric comes to {number(rubrics.total(rubric, lines, most))}, but its points are "
            f"{cells['points']}. Correct one of them, or leave the points empty."
        )
    works = (h.work for h in answer.student.hand_ins if h.assignment == answer.assignment.id)
    mark = SheetMark(
        who=answer.student.who,
        assignment=answer.assignment.id,
        task=answer.task.id,
        points=score,
        items=items,
        comment=comment,
        work=next((each for each in works if each.startswith(work)), work) if work else answer.hand_in.work,
        source=source,
    )
    is_emptied = is_edited and not (cells["points"] or lines)
    has_changed_item = any(
        item.text != line.text or line.points not in (0, item.points)
        for item, line in zip(items, lines, strict=True)
    )
    return Row(answer, mark, earlier, written, is_emptied, has_changed_item)


def _has_had(markbook: Markbook, answer: Answer, items: Sequence[RubricItem]) -> bool:
    """If so, it is the score that the assistant meant to change."""
    lines = set(map(rubrics.line_of, items))
    return any(lines <= set(mark.text.split("\n")) for mark in markbook.history(answer))


def _student(markbook: Markbook, name: str, alias: str) -> Student:
    roll = markbook.roll
    written_for = roll.by_alias.get(alias)
    try:
        student = roll.by_alias.get(name) or markbook.term.student(name)
    except UsageError:
        if not (written_for and re.fullmatch(r"[\d.,E+]+", name)):
            raise
        return written_for  # a spreadsheet has taken the id for a number, and changed it
    if written_for not in (None, student):
        raise ValueError("its version is that of another student's row. Were only some columns sorted?")
    return student


def _score(cell: str, most: float) -> float | None:
    if cell.lower() in ("", "none"):
        return None
    score = parse_number(cell)
    if score is None or cell.startswith("+") or not 0 <= score <= round(most, 2):
        raise ValueError(
            f"{cell!r} is not a number of points from 0 up to {number(most)}. Give the task's score."
        )
    return min(score, most)
