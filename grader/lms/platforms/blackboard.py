"""Blackboard: its download and its Grade Center's file. It has no way to take reports in bulk.

A download has "<title>_<username>_attempt_<time>_<file>", and a ".txt" receipt for each attempt.
"""

import contextlib
import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from grader.course.times import known_time
from grader.intake.limits import Refused
from grader.intake.tree import File, Node, printable
from grader.lms.entry import DownloadItem, Person, names_matching, usernames
from grader.lms.platform import Platform
from grader.lms.table import CsvTable, parse_number
from grader.lms.upload import GradeColumn, Grades, Rows, grade_table, headers_matching

# The word "attempt" may be translated.
_NAME = re.compile(r"(.+?_.+?)_[^\W\d_]+_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:_(.+)|\.txt)")
_COLUMN = re.compile(r"(.+?) ?\[[^\]]*?([\d.,]+)( [^\]\d]+)?\] ?\|(\d+)")
_RECEIPT_BYTES = 200_000


class Blackboard(Platform):
    export = "the download of Blackboard's Grade Center"
    advice = "Upload the file under Work Offline."

    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[DownloadItem]:
        matches = names_matching(nodes, _NAME)
        users = usernames({match[1] for _, match in matches}, "_", roster)
        receipts = {node.name: _fields(node) for node, match in matches if not match[4]}
        names = {match[1]: _name(receipts[node.name]) for node, match in matches if not match[4]}
        items = {
            node.name: DownloadItem(
                origin=node,
                owner=users[match[1]],
                people=[Person(names.get(match[1]), {"username": users[match[1]]})],
                inner_name=match[4],
                is_work=bool(match[4]),
                attempt=f"{match[2]}-{match[3]}",
                submitted=known_time(f"{match[2]} {match[3].replace('-', ':')}"),
            )
            for node, match in matches
        }
        # Blackboard mangles some names, and then only the receipt says whose file it is, and its own name.
        by_name = {node.name: node for node in nodes}
        for name, fields in receipts.items():
            receipt = items[name]
            for original, stored in _listed_files(fields):
                known = items.get(stored)
                is_own = known and known.is_work and stored.startswith(name.removesuffix(".txt"))
                if stored in by_name and (is_own or not known):
                    items[stored] = replace(
                        receipt, origin=by_name[stored], inner_name=original, is_work=True
                    )
        return list(items.values())

    def is_export(self, table: CsvTable) -> bool:
        return table.has("username") and any(map(_COLUMN.fullmatch, table.header))

    def columns(self, table: CsvTable) -> list[GradeColumn]:
        return [
            GradeColumn(at, match[0], match[1], match[4], parse_number(match[2]))
            for at, match in headers_matching(table, _COLUMN).items()
        ]

    def grade_rows(self, table: CsvTable, column: GradeColumn, grades: Grades) -> Rows:
        """Without the column's whole header, number included, Blackboard would make a new column."""
        return grade_table(table, ("Last Name", "First Name", "Username", "Student ID"), column, grades)


def _fields(receipt: Node) -> list[str]:
    if isinstance(receipt, File):
        with contextlib.suppress(Refused), receipt.open() as stream:
            return stream.read(_RECEIPT_BYTES).decode("utf-8-sig", "replace").splitlines()
    return []


def _name(lines: list[str]) -> str | None:
    match = re.match(r"Name: (.+) \(", lines[0][:500]) if lines else None
    return printable(match[1]) if match else None


def _listed_files(lines: list[str]) -> list[tuple[str, str]]:
    """The student's name for each file, and the download's.

    They are the indented pairs of lines that end the receipt. The student's own comments come before them.
    """
    values = []
    for line in filter(str.strip, reversed(lines)):
        if not line[0].isspace() or ": " not in line:
            break
        values.append(printable(line.partition(": ")[2].strip()))
    pairs = list(pairwise(values))[::2]
    return [(re.split(r"[/\\]", original)[-1].lstrip(".") or "file", stored) for stored, original in pairs]
