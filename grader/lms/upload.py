"""What the files for all platforms are made from, and which column of an export a grade belongs in."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from grader.course.config_file import suggestion
from grader.errors import UsageError
from grader.intake.names import letters, spelled_in
from grader.lms.roster import Member
from grader.lms.table import Table
from grader.report.summary import Attention

Rows = list[Sequence[str | float]]


@dataclass(frozen=True)
class Column:
    at: int
    header: str
    title: str
    id: str = ""
    possible: float | None = None

    def is_called(self, name: str) -> bool:
        return letters(name) in {letters(self.header), letters(self.title), self.id} - {""}

    def mentions(self, name: str) -> bool:
        return spelled_in(name, _words(self.title))


@dataclass(frozen=True)
class Grade:
    student: str
    member: Member  # their row of the export
    points: float  # on the platform's scale


@dataclass(frozen=True)
class Upload:
    table: Table
    column: Column
    grades: list[Grade]
    attention: list[Attention] = field(default_factory=list)

    def cells(self, grade: Grade, columns: Sequence[int]) -> list[str]:
        return [self.table.cell(grade.member.line, at) for at in columns]

    def say(self, text: str, grade: Grade) -> None:
        self.attention.append(Attention(text, grade.student))


def named_column(columns: Sequence[Column], wanted: str, table: Table) -> Column:
    fitting = [column for column in columns if column.is_called(wanted)]
    if len(fitting) != 1:
        cure = suggestion(wanted, [column.header for column in columns])
        raise UsageError(f"{wanted!r} does not name one assignment in {table.path}. {cure}")
    return fitting[0]


def fitting_column(
    columns: Sequence[Column], empty: Sequence[Column], names: Collection[str], others: Collection[str]
) -> Column | None:
    """The one that has one of these names. A looser fit is taken only where it could overwrite no grade."""
    fitting = [column for column in columns if any(map(column.is_called, names))] or [
        column
        for column in empty
        if any(map(column.mentions, names))
        and may_be_for(column, names, others)
        and _likeness(column, others) != _likeness(column, names)
    ]
    return fitting[0] if len(fitting) == 1 else None


def may_be_for(column: Column, names: Collection[str], others: Collection[str]) -> bool:
    """Whether nothing in the title points to another assignment: neither its words nor its number."""
    theirs, ours = (set(re.findall(r"[1-9]\d*", text)) for text in (column.title, " ".join(names)))
    has_other_number = bool(theirs and ours and not theirs & ours)
    return not has_other_number and _likeness(column, others) <= _likeness(column, names)


def _likeness(column: Column, names: Collection[str]) -> int:
    """The most letters of the title that one of the names shares."""
    title = letters(column.title)
    shared = (
        [w for w in _words(name) if column.mentions(w) or (len(w) > 3 and w in title)] for name in names
    )
    return max((sum(map(len, words)) for words in shared), default=0)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())
