"""Moodle: its download, the grading worksheet filled in, and the zip of reports that it takes as feedback.

A download has "<name>_<participant or group id>_assignsubmission_<plugin>" as a folder or a file's prefix.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import ClassVar

from grader.course.times import known_time
from grader.intake.tree import Node
from grader.lms.entry import DownloadItem, Person, names_matching
from grader.lms.platform import Platform
from grader.lms.roster import Member
from grader.lms.table import CsvTable, Verbatim, parse_number
from grader.lms.upload import GradeColumn, Grades, Rows

_NAME = re.compile(r"(.*?)(?:_([0-9]+))?_assignsubmission_([a-z]+)(?:_(.*))?")
_WORD = re.compile(r"[^\W_]+")
_IDENTIFIER = re.compile(r"(\D*?) ?([0-9]+)")
_EXTENSION = re.compile(r"extension[^:]*?(?::|until )\s*(.+?)(?: - |$)", re.IGNORECASE)


class Moodle(Platform):
    export = "Moodle's grading worksheet"
    id_titles: ClassVar[Mapping[str, tuple[str, ...]]] = {"moodle": ("identifier",)}
    exports_one_assignment = True
    feedback_needs_export = True  # a number in the download may be a group's, and so some stranger's too
    takes_extra_credit = False
    advice = (
        "Upload the worksheet first and the zip second: after the zip, Moodle skips the worksheet's rows."
    )

    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[DownloadItem]:
        matches = [(node, match.groups()) for node, match in names_matching(nodes, _NAME)]
        return [
            DownloadItem(
                origin=node,
                owner=f"{name}_{id or 'group'}".replace(" ", "_"),
                people=[Person(name.partition("_")[0], {"moodle": id} if id else {})],
                inner_name=file or None,
                is_work=plugin == "file",
            )
            for node, (name, id, plugin, file) in matches
        ]

    def is_export(self, table: CsvTable) -> bool:
        return table.has("identifier") and table.has("grade") and table.has("last modified (grade)")

    def read_members(self, members: list[Member], table: CsvTable) -> list[Member]:
        identifiers, times = table.cells("identifier"), table.cells("last modified (submission)")
        dues, statuses = table.cells("due date"), table.cells("status")
        changeable = table.cells("grade can be changed")
        for member in members:
            line = member.line
            identifier = _IDENTIFIER.fullmatch(identifiers[line])
            if not identifier:
                table.fail(line, "the Identifier has no number.")
            member.pseudonym, member.ids["moodle"] = sys.intern(identifier[1]), identifier[2]
            if member.name and member.name.startswith(identifier[0]):  # marking is anonymous
                member.name = member.name.removeprefix(identifier[0]).strip(" ()") or None
            member.submitted = times[line]
            member.due, member.doubts = _due_and_doubts(dues[line], statuses[line], changeable[line])
        return members

    def columns(self, table: CsvTable) -> list[GradeColumn]:
        at, possible = table.column("grade"), parse_number(_maximum(table))
        if at is None or not possible:  # a scale has no maximum
            return []
        return [GradeColumn(at, "the worksheet's Grade", "", possible=possible)]

    def grade_rows(self, table: CsvTable, column: GradeColumn, grades: Grades) -> Rows:
        """Rows with no grade are left out, and other cells kept: an empty comment erases Moodle's own."""
        comments, decimal_mark = table.column("feedback comments"), "," if "," in _maximum(table) else "."
        rows: Rows = [table.header]
        for member, points in grades:
            row = list(table.rows[member.line])
            row[column.at] = f"{points:.2f}".replace(".", decimal_mark)
            if comments is not None:
                row[comments] = Verbatim(row[comments])
            rows.append(row)
        return rows

    def feedback_name(self, origins: Sequence[str], member: Member | None) -> str | None:
        if member is None:
            return None
        # Moodle splits the folder's name at "_", and skips names that begin with "." or "~".
        name = " ".join(_WORD.findall(member.name or ""))[:60] or "Participant"
        return f"{name}_{member.ids['moodle']}_assignsubmission_file/report.html"


@lru_cache  # most of a class have the same three cells
def _due_and_doubts(due: str, status: str, can_be_changed: str) -> tuple[datetime | None, tuple[str, ...]]:
    # An override gives the student a due date of their own, and an extension is part of the status.
    times = [known_time(text) for text in (due, *_EXTENSION.findall(status)) if text.strip("-")]
    doubts = []
    if None in times:
        doubts.append('Their date in Moodle cannot be read. Give it in the "due" column of the adjustments.')
    if can_be_changed.lower() == "no":
        doubts.append("The grade is locked in Moodle, which will ignore it. Unlock it there.")
    if status.lower().startswith("draft"):
        doubts.append("Moodle has this as a draft, but it was graded. Ask whether it is final.")
    return max(filter(None, times), default=None), tuple(doubts)


def is_translated_worksheet(table: CsvTable) -> bool:
    """In any language, it starts each row with one word and a number, and repeats the maximum grade."""
    if not table.rows:
        return False
    first, *others = ({cell.strip() for cell in column} for column in zip(*table.rows.values(), strict=True))
    words = {match[1] if match else "" for match in map(_IDENTIFIER.fullmatch, first)}
    has_maximum = any(len(cells) == 1 and re.fullmatch(r"\d+[.,]\d\d", min(cells)) for cells in others)
    return len(words) == 1 and words != {""} and has_maximum


def _maximum(table: CsvTable) -> str:
    return table.cell(next(iter(table.rows)), table.column("maximum grade"))
