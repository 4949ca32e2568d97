"""Who is in the class: a plain CSV, Canvas's gradebook export or Moodle's grading worksheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.course.times import known_time
from grader.errors import UsageError
from grader.intake.names import letters
from grader.lms.entry import IdKind, Person
from grader.lms.table import Table, read_table

Kind = Literal["plain", "canvas", "moodle"]
_ID_TITLES: dict[IdKind, tuple[str, ...]] = {
    "id": ("sis user id", "student id", "student number", "id number", "sid", "org defined id", "id"),
    "username": ("username", "sis login id", "login", "netid", "github username", "github", "user id"),
    "email": ("email", "email address"),
    "canvas": ("canvas id",),
}
_PLATFORM_ID_TITLES: dict[Kind, dict[IdKind, tuple[str, ...]]] = {
    "canvas": {"id": ("sis user id",), "canvas": ("id",)},
    "moodle": {"moodle": ("identifier",)},
}
_NAME = ("name", "full name", "student name", "student")
_FIRST, _LAST = ("first name", "given name"), ("last name", "surname", "family name")
_SECTION, _GROUP = ("section", "sections"), ("group", "team", "group name")
_TITLES = (*_NAME, *_FIRST, *_LAST, *_SECTION, *_GROUP, "identifier", *sum(_ID_TITLES.values(), ()))
_EXPECTED = (
    "A roster needs a column called name, id, username or email. "
    "Download a Canvas gradebook or Moodle worksheet with the site's language set to English."
)


class Member(Person):
    line: int = 0  # in the roster's file
    section: str = ""
    group: str = ""
    submitted: datetime | None = None  # Moodle has this in its worksheet, and not in its download


@dataclass(frozen=True)
class Roster:
    kind: Kind
    members: list[Member]
    table: Table

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)


def read_roster(path: Path) -> Roster:
    table = read_table(path, _TITLES, _EXPECTED)
    kind = _kind(table)
    titles = _ID_TITLES | _PLATFORM_ID_TITLES.get(kind, {})
    id_columns = {id_kind: table.column(*titles[id_kind]) for id_kind in titles}
    name, first, last, section, group = (table.column(*t) for t in (_NAME, _FIRST, _LAST, _SECTION, _GROUP))
    submitted = table.column("last modified (submission)")
    members = []
    for line in table.rows:
        member = Member(
            table.cell(line, name) or f"{table.cell(line, first)} {table.cell(line, last)}".strip() or None,
            {id_kind: id for id_kind, at in id_columns.items() if (id := table.cell(line, at))},
            line,
            table.cell(line, section),
            table.cell(line, group),
            known_time(table.cell(line, submitted)),
        )
        if any(re.fullmatch(r"\d[.,]\d+E\+\d+", id) for id in member.ids.values()):
            table.fail(
                line, "a spreadsheet has rounded this id. Format the ids as text and enter them again."
            )
        if kind == "moodle":
            number = re.fullmatch(r"\D*([0-9]+)", member.ids.get("moodle", ""))
            member.ids["moodle"] = number[1] if number else table.fail(line, "the Identifier has no number.")
        if kind == "canvas" and not _is_canvas_student(member, table):
            continue
        if not member.name and not member.ids:
            table.fail(line, "this row has no name and no id. Fill one in, or delete the row.")
        members.append(member)
    if not members:
        raise UsageError(f"{path} lists no students. {_EXPECTED}")
    return Roster(kind, _without_repeats(members, table), table)


def canvas_assignments(table: Table) -> list[int]:
    return [at for at, title in enumerate(table.header) if re.search(r"\(\d+\)$", title)]


def comparable(id: str) -> str:
    """An id without what spreadsheets and typists change: case, leading zeros, a leading "#"."""
    id = id.casefold().lstrip("#'")
    return id.lstrip("0") or id if id.isdecimal() else id


def _kind(table: Table) -> Kind:
    def has(*titles: str) -> bool:
        return table.column(*titles) is not None

    if has("identifier") and has("grade") and has("last modified (grade)"):
        return "moodle"
    from_canvas = has("sis login id", "sis user id") or (has("section") and canvas_assignments(table))
    return "canvas" if has("id") and from_canvas else "plain"


def _is_canvas_student(member: Member, table: Table) -> bool:
    """Not the row of points or of posting policies, nor the test student that Canvas lists last."""
    id = member.ids.get("canvas")
    if id is None and letters(member.name or "") in ("", "pointspossible"):
        return False
    if id is None or not id.isdecimal():
        table.fail(member.line, "the ID is not a whole number. Export the gradebook from Canvas again.")
    return "id" in member.ids or letters(member.name or "") not in ("studenttest", "teststudent")


def _without_repeats(members: list[Member], table: Table) -> list[Member]:
    """A student may be listed once for each section, but two students may not share an id."""
    owners: dict[tuple[str, str], Member] = {}
    kept = []
    for member in members:
        for kind, id in member.ids.items():
            first = owners.setdefault((kind, comparable(id)), member)
            if first is member:
                continue
            if (first.name, first.ids) != (member.name, member.ids):
                table.fail(
                    member.line, f"{id!r} is also the {kind} on line {first.line}. Correct one of them."
                )
            if member.section not in first.section.split(", "):
                first.section = ", ".join(filter(None, (first.section, member.section)))
            break
        else:
            kept.append(member)
    return kept
