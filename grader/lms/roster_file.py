"""Reading a roster: a plain CSV, or a platform's own export."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from grader.errors import UsageError
from grader.lms.platforms import PLATFORMS
from grader.lms.platforms.moodle import is_translated_worksheet
from grader.lms.roster import Member, Roster, comparable
from grader.lms.table import CsvTable, read_table, read_text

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
    text = read_text(path) if text is None else text
    table = read_table(path, text, _TITLES, _EXPECTED)
    kind = next((name for name, platform in PLATFORMS.items() if platform.is_export(table)), "plain")
    platform = PLATFORMS.get(kind)
    if not platform and not table.has(*_NAME, *_LAST) and is_translated_worksheet(table):
        raise UsageError(f"{path} looks like Moodle's worksheet in another language. {_IN_ENGLISH}")
    members = _members(table, {**_ID_TITLES, **(platform.id_titles if platform else {})})
    if platform:
        members = platform.read_members(members, table)
    for member in members:
        if not member.name and not member.ids:
            table.fail(member.line, "this row has no name and no id. Fill one in, or delete the row.")
    if not members:
        raise UsageError(f"{path} lists no students. {_EXPECTED}")
    return Roster(kind, _without_repeats(members, table), table, text)


def _members(table: CsvTable, id_titles: Mapping[str, tuple[str, ...]]) -> list[Member]:
    names, firsts, lasts, folders = (table.cells(*titles) for titles in (_NAME, _FIRST, _LAST, _FOLDER))
    sections, groups = _lists(table.cells(*_SECTION)), _lists(table.cells(*_GROUP))
    members = {}
    for line in table.rows:
        name = names[line] or f"{firsts[line]} {lasts[line]}".strip() or None
        members[line] = Member(name, {}, line, sections[line], groups[line], folders[line])
    for kind, titles in id_titles.items():
        if not table.has(*titles):
            continue
        for line, cell in table.cells(*titles).items():
            id = cell.lstrip("#")
            if "E+" in id and _ROUNDED.fullmatch(id):
                table.fail(
                    line, "a spreadsheet has rounded this id. Format the ids as text and enter them again."
                )
            if id:
                members[line].ids[kind] = id
    return list(members.values())


def _lists(cells: dict[int, str]) -> dict[int, tuple[str, ...]]:
    """The names in each cell. "A and B" is two if either is also in another cell, and else one."""
    names = {cell: tuple(filter(None, re.split(r",? and |[,;] ?", cell))) for cell in set(cells.values())}
    uses = Counter(name for each in names.values() for name in set(each))
    for cell, parts in names.items():
        if len(parts) > 1 and all(uses[part] == 1 for part in parts):
            names[cell] = (cell,)
    return {line: names[cell] for line, cell in cells.items()}


def _without_repeats(members: list[Member], table: CsvTable) -> list[Member]:
    """A student may be listed once for each section, but two students may not share an id."""
    owners: dict[str, dict[str, Member]] = defaultdict(dict)  # by the kind of id, and the id
    kept = []
    for member in members:
        for kind, id in member.ids.items():
            first = owners[kind].setdefault(comparable(id), member)
            if first is member:
                continue
            if (first.name, first.ids) != (member.name, member.ids):
                table.fail(
                    member.line, f"{id!r} is also the {kind} on line {first.line}. Correct one of them."
                )
            first.sections = tuple(dict.fromkeys(first.sections + member.sections))
            break
        else:
            kept.append(member)
    return kept
