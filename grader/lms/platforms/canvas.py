"""Canvas: its download, its gradebook's import, and the zip of reports that it takes as a re-upload.

A download is a flat zip of "<name>[_LATE]_<user id>_<attachment id>_<file>".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import ClassVar

from msgspec import Struct

from grader.course.times import known_time
from grader.intake.names import letters
from grader.intake.tree import File, Folder, Node
from grader.lms.entry import Person
from grader.lms.piece import Piece, known_ids
from grader.lms.platform import Platform
from grader.lms.report_forms import FORMS
from grader.lms.roster import Member
from grader.lms.table import Table, parse_number
from grader.lms.upload import Column, Rows, Upload

_ANONYMOUS = re.compile(r"(LATE_|late_)?anon_([A-Za-z0-9]{5})_(?:([0-9]+)_(.+)|(?:text|link)\.html)")
_AFTER_NAME = re.compile(r"(_LATE|_late)?_([0-9]+)_(?:([0-9]+)_(.+)|(?:text|link)\.html)")
_COLUMN = re.compile(r"(.*?) ?\((\d+)\)")


class _Reading(Struct):
    name: str | None  # None when marking is anonymous
    late: bool
    user: str
    attachment: str | None
    file: str | None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.user), len(self.attachment or "")


class Canvas(Platform):
    export = "Canvas's gradebook export"
    id_titles: ClassVar[Mapping[str, tuple[str, ...]]] = {"id": ("sis user id",), "canvas": ("id",)}
    advice = "Import the file on the gradebook's page. Re-upload the zip only once: each time adds a comment."

    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[Piece]:
        known = known_ids(roster, "canvas")
        options = [(node, readings) for node in nodes if (readings := _readings(node.name))]
        shapes = Counter(readings[0].shape for _, readings in options if len(readings) == 1)
        pieces = []
        for node, readings in options:
            likely = [r for r in readings if r.late] or [r for r in readings if r.user in known] or readings
            best = max(likely, key=lambda reading: shapes[reading.shape])
            piece = Piece(
                origin=node,
                owner=f"{'anon' if best.name is None else best.name}_{best.user}",
                people=[Person() if best.name is None else Person(best.name, {"canvas": best.user})],
                inner_name=best.file,
                is_work=best.file is not None,
                serial=int(best.attachment or 0) % 10**18,
                late=best.late,
            )
            if len(likely) > 1:
                piece.doubt = f"Took {best.user} as the Canvas id in {node.name}. Give the roster to be sure."
            pieces.append(piece)
        return pieces if _is_download(pieces, known) else []

    def is_export(self, table: Table) -> bool:
        has_assignments = table.has("section") and any(map(_COLUMN.fullmatch, table.header))
        return table.has("id") and (table.has("sis login id", "sis user id") or has_assignments)

    def read_member(self, member: Member, table: Table) -> Member | None:
        """Not the row of points or of posting policies, nor the test student that Canvas lists last."""
        id, name = member.ids.get("canvas"), letters(member.name or "")
        if id is None and name in ("", "pointspossible"):
            return None
        if id is None or not id.isdecimal():
            table.fail(member.line, "the ID is not a whole number. Export the gradebook from Canvas again.")
        member.due = known_time(table.cell(member.line, table.column("due in canvas")))  # from `canvas pull`
        return member if "id" in member.ids or name not in ("studenttest", "teststudent") else None

    def columns(self, table: Table) -> list[Column]:
        points = next(
            (line for line, row in table.rows.items() if "pointspossible" in map(letters, row)), None
        )
        matches = [
            (at, match) for at, header in enumerate(table.header) if (match := _COLUMN.fullmatch(header))
        ]
        return [
            Column(at, match[0], match[1], match[2], parse_number(table.cell(points, at)) if points else None)
            for at, match in matches
        ]

    def grade_rows(self, upload: Upload) -> Rows:
        table = upload.table
        # Canvas reads these by position. It takes either both SIS columns or the login alone.
        optional = ("SIS User ID", "SIS Login ID") if table.has("SIS Login ID") else ()
        identity = {title: at for title in ("ID", *optional) if (at := table.column(title)) is not None}
        rows: Rows = [["Student", *identity, "Section", upload.column.header]]
        for grade in upload.grades:
            ids, section = upload.cells(grade, list(identity.values())), table.column("section")
            rows.append([grade.member.name or "", *ids, table.cell(grade.member.line, section), grade.points])
        return rows

    def feedback_name(self, origins: Sequence[str], member: Member | None) -> str | None:
        """Canvas shows the file under the name of the student's own upload, so it must be of that kind."""
        id = member.ids.get("canvas") if member else None
        uploads = {}
        for readings in filter(None, map(_readings, origins)):
            upload = next((reading for reading in readings if reading.user == id), readings[0])
            uploads[PurePosixPath(upload.file or "").suffix.lower()] = upload
        if kind := next((kind for kind in FORMS if kind in uploads), None):
            upload = uploads[kind]
            start = "anon" if upload.name is None else "feedback"
            return f"{start}_{upload.user}_{upload.attachment}_report{kind}"
        return None


def _is_download(pieces: list[Piece], known: set[str]) -> bool:
    """Names such as "okafor_2026_03_lab.zip" only look like Canvas's: they repeat a number or are folders."""
    users = {piece.people[0].ids.get("canvas", piece.owner) for piece in pieces}
    if 2 * len(users) <= len({p.owner for p in pieces}) or all(isinstance(p.origin, Folder) for p in pieces):
        return False
    # Partners who are graded one by one do share a number, but then the file is the same.
    files = defaultdict(set)
    for piece in pieces:
        size = piece.origin.size if isinstance(piece.origin, File) else None
        files[piece.serial or piece.origin.name].add((piece.inner_name, size))
    return 2 * len(users & known) > len(users) or 2 * len(files) > sum(map(len, files.values()))


def _readings(name: str) -> list[_Reading]:
    """Several, where a group's name ends with a number or a file's name begins with one."""
    if match := _ANONYMOUS.fullmatch(name):
        return [_Reading(None, bool(match[1]), match[2], match[3], match[4])]
    readings: list[_Reading] = []
    for at in (at for at, character in enumerate(name) if character == "_"):
        start = name[:at]
        match = _AFTER_NAME.fullmatch(name, at)
        if match and start == start.lower() and not re.search(r"[ .-]|_late$|_\d+_\d+_", start):
            readings.append(_Reading(start, bool(match[1]), match[2], match[3], match[4]))
    return readings
