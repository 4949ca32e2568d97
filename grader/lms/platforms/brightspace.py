"""Brightspace: its download, its grade file, and the zip of reports that it takes as feedback.

A download has "<id>-<id> - <name> - <time>" for each attempt, as a folder or a file's prefix. Some sites add
the student's number or username beside the name.
"""

import re
from collections.abc import Sequence

from grader.course.times import known_time
from grader.intake.tree import Node
from grader.lms.entry import DownloadItem, Person, known_ids, names_matching
from grader.lms.platform import Platform
from grader.lms.roster import Member
from grader.lms.table import CsvTable, parse_number
from grader.lms.upload import GradeColumn, Grades, Rows, grade_table, headers_matching

# The time is the first part that has a year and a space in it.
_TIME = r"(?=(?:(?! - ).)*\b(?:19|2[01])\d\d\b)(?:(?! - )\S)+(?! - ) (?:(?! - ).)+"
_NAME = re.compile(rf"(([0-9]+)-([0-9]+) - (.+?) - ({_TIME}))(?: - (.+))?")
_COLUMN = re.compile(r"(.+) Points Grade(?: <.*?MaxPoints: ?([\d.,]+).*>| <.*>)?")
_END = "End-of-Line Indicator"


class Brightspace(Platform):
    manifest = "index.html"
    export = "the export of Brightspace's grades"
    advice = (
        "Import the file under Grades, which publishes the grades at once unless the item is hidden. "
        "Add the zip to the assignment with Add Feedback Files."
    )

    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[DownloadItem]:
        matches = names_matching(nodes, _NAME)
        # One number is the assignment's and the other the student's, usually the first.
        first_is_shared = len({m[2] for _, m in matches}) == 1 < len({m[3] for _, m in matches})
        has_several_students = len({(match[2], match[3]) for _, match in matches}) > 1
        logins, items = known_ids(roster, "username"), []
        for node, match in matches:
            person, user = _person(match[4].split(" - "), logins), match[3 if first_is_shared else 2]
            if has_several_students:  # else there is no telling which number is theirs
                person.ids["brightspace"] = user
            clock = re.sub(r"(\d{4},? \d\d?)[_.]?(\d\d)( ?[AaPp][Mm])?$", r"\1:\2\3", match[5])
            items.append(
                DownloadItem(
                    origin=node,
                    owner=f"{person.name}_{user}".replace(" ", "_"),
                    people=[person],
                    inner_name=match[6],
                    attempt=match[5],
                    submitted=known_time(clock),
                )
            )
        return items

    def is_export(self, table: CsvTable) -> bool:
        return table.has(_END) and table.has("org defined id", "username")

    def columns(self, table: CsvTable) -> list[GradeColumn]:
        return [
            GradeColumn(at, match[0], match[1], possible=parse_number(match[2] or ""))
            for at, match in headers_matching(table, _COLUMN).items()
        ]

    def grade_rows(self, table: CsvTable, column: GradeColumn, grades: Grades) -> Rows:
        header, *rows = grade_table(table, ("OrgDefinedId", "Username"), column, grades)
        return [[*header, _END], *([*row, "#"] for row in rows)]

    def feedback_name(self, origins: Sequence[str], member: Member | None) -> str | None:
        """Under the name that it gave the attempt, by which it finds the student."""
        match = _NAME.fullmatch(origins[0]) if origins else None
        return f"{match[1]}{' - ' if match[6] else '/'}report.html" if match else None


def _person(parts: list[str], logins: set[str]) -> Person:
    ids = {}
    for part in parts if len(parts) > 1 else ():
        if part.casefold() in logins:
            ids["username"] = part
        elif " " not in part and re.search(r"\d", part):
            ids["id"] = part
    return Person(" - ".join([part for part in parts if part not in ids.values()] or parts), ids)
