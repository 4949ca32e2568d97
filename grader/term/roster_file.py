"""Reading a roster: a plain CSV, or a platform's own export."""

import re
from collections import Counter
from pathlib import Path

from grader.errors import UsageError
from grader.lms.platforms import PLATFORMS
from grader.lms.platforms.moodle import is_translated_worksheet
from grader.lms.roster import Member, Roster, comparable
from grader.lms.table import Table, read_table, read_text

_ID_TITLES = {
    "id": ("sis user id", "student id", "student number", "id number", "sid", "org defined id", "id"),
    "username": ("username", "sis login id", "login", "netid", "github username", "github", "user id"),
    "email": ("email", "email address"),
    "canvas": ("canvas id",),
}
_NAME = ("name", "full name", "student name", "student")
_FIRST, _LAST = ("first name", "given name"), ("last name", "surname", "family name")
_SECTION, _GROUP, _FOLDER = ("section", "sections"), ("group", "groups", "team", "group name"), ("folder",)
_TITLES = (*_NAME, *_FIRST, *_LAST, *_SECTION, *_GROUP, "identifier", *sum(_ID_TITLES.values(), ()))
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_IN_ENGLISH = "Download a platform's gradebook or worksheet with the site's language set to English."
_EXPECTED = f"A roster needs a column called name, id, username or email. {_IN_ENGLISH}"


def read_roster(path: Path, text: str | None = None) -> Roster:
    """With `text`, the path only names the roster in messages."""
    table = read_table(path, read_text(path) if text is None else text, _TITLES, _EXPECTED)
    kind = next((name for name, platform in PLATFORMS.items() if platform.is_export(table)), "plain")
    platform = PLATFORMS.get(kind)
    if not platform and not table.has(*_NAME, *_LAST) and is_translated_worksheet(table):
        raise UsageError(f"{path} looks like Moodle's worksheet in another language. {_IN_ENGLISH}")
    titles = {**_ID_TITLES, **(platform.id_titles if platform else {})}
    id_columns = {key: table.column(*titles[key]) for key in titles if table.has(*titles[key])}
    name, first, last = (table.column(*each) for each in (_NAME, _FIRST, _LAST))
    section, group, folder = (table.column(*each) for each in (_SECTION, _GROUP, _FOLDER))
    sections, groups = _lists(table, section), _lists(table, group)
    members = []
    for line in table.rows:
        ids = {id_kind: table.cell(line, at).lstrip("#") for id_kind, at in id_columns.items()}
        row = Member(
            table.cell(line, name) or f"{table.cell(line, first)} {table.cell(line, last)}".strip() or None,
            {id_kind: id for id_kind, id in ids.items() if id},
            line,
            sections[table.cell(line, section)],
            groups[table.cell(line, group)],
            [table.cell(line, folder)] if table.cell(line, folder) else [],
        )
        if any(map(_ROUNDED.fullmatch, row.ids.values())):
            table.fail(
                line, "a spreadsheet has rounded this id. Format the ids as text and enter them again."
            )
        member = platform.read_member(row, table) if platform else row
        if member:
            if not member.name and not member.ids:
                table.fail(line, "this row has no name and no id. Fill one in, or delete the row.")
            members.append(member)
    if not members:
        raise UsageError(f"{path} lists no students. {_EXPECTED}")
    return Roster(kind, _without_repeats(members, table), table)


def _lists(table: Table, column: int | None) -> dict[str, list[str]]:
    """The names in each cell. "A and B" is two if either is also in another cell, and else one."""
    cells = {table.cell(line, column) for line in table.rows}
    parts = {cell: [part for part in re.split(r",? and |[,;] ?", cell) if part] for cell in cells}
    uses = Counter(part for each in parts.values() for part in set(each))
    return {
        cell: each if len(each) < 2 or any(uses[part] > 1 for part in each) else [cell]
        for cell, each in parts.items()
    }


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
            first.sections = list(dict.fromkeys(first.sections + member.sections))
            break
        else:
            kept.append(member)
    return kept
