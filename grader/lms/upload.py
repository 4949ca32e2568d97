"""What the files for all platforms are made from, and which column of an export a grade belongs in."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.course.config_file import suggestion
from grader.errors import UsageError
from grader.intake.names import letters, spelled_in
from grader.lms.roster import Member
from grader.lms.table import CsvTable

Rows = list[Sequence[str | float]]
Grades = Sequence[tuple[Member, float]]  # each a row of the export, with its points on the platform's scale


@dataclass(frozen=True)
class GradeColumn:
    at: int
    header: str
    title: str
    id: str = ""
    possible: float | None = None

    def is_called(self, name: str) -> bool:
        return letters(name) in {letters(self.header), letters(self.title), self.id} - {""}

    def mentions(self, name: str) -> bool:
        return spelled_in(name, _words(self.title))


def grade_table(table: CsvTable, titles: Sequence[str], column: GradeColumn, grades: Grades) -> Rows:
    """A header, and for each grade the student's cells under those of `titles` that the export has."""
    kept = {title: table.cells(title) for title in titles if table.has(title)}
    rows: Rows = [[*kept, column.header]]
    for member, points in grades:
        rows.append([*(cells[member.line] for cells in kept.values()), points])
    return rows


def headers_matching(table: CsvTable, pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """By the position of their column."""
    matches = enumerate(map(pattern.fullmatch, table.header))
    return {at: match for at, match in matches if match}


def named_column(columns: Sequence[GradeColumn], wanted: str, table: CsvTable) -> GradeColumn:
    fitting = [column for column in columns if column.is_called(wanted)]
    if len(fitting) != 1:
        cure = suggestion(wanted, [column.header for column in columns])
        raise UsageError(f"{wanted!r} does not name one assignment in {table.path}. {cure}")
    return fitting[0]


def fitting_column(
    columns: Sequence[GradeColumn],
    empty: Sequence[GradeColumn],
    names: Collection[str],
    others: Collection[str],
) -> GradeColumn | None:
    """The one that has one of these names. A looser fit is taken only where it could overwrite no grade."""
    fitting = [column for column in columns if any(map(column.is_called, names))] or [
        column
        for column in empty
        if any(map(column.mentions, names))
        and may_be_for(column, names, others)
        and _likeness(column, others) != _likeness(column, names)
    ]
    return fitting[0] if len(fitting) == 1 else None


def may_be_for(column: GradeColumn, names: Collection[str], others: Collection[str]) -> bool:
    """Whether nothing in the title points to another assignment: neither its words nor its number."""
    theirs, ours = (set(re.findall(r"[1-9]\d*", text)) for text in (column.title, " ".join(names)))
    has_other_number = bool(theirs and ours and not theirs & ours)
    return not has_other_number and _likeness(column, others) <= _likeness(column, names)


def _likeness(column: GradeColumn, names: Collection[str]) -> int:
    """The most letters of the title that one of the names shares."""
    title = letters(column.title)
    shared = (
        [w for w in _words(name) if column.mentions(w) or (len(w) > 3 and w in title)] for name in names
    )
    return max((sum(map(len, words)) for words in shared), default=0)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())
