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
from grader.lms.entry import DownloadItem, Person, known_ids
from grader.lms.feedback_zip import FORMS
from grader.lms.platform import Platform
from grader.lms.roster import Member
from grader.lms.table import CsvTable, parse_number
from grader.lms.upload import GradeColumn, Grades, Rows, grade_table, headers_matching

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

    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[DownloadItem]:
        known = known_ids(roster, "canvas")
        options = [(node, _readings(node.name)) for node in nodes]
        shapes = Counter(readings[0].shape for _, readings in options if len(readings) == 1)
        items = []
        for node, readings in options:
            if not readings:
                continue
            likely = [r for r in readings if r.late] or [r for r in readings if r.user in known] or readings
            best = max(likely, key=lambda reading: shapes[reading.shape])
            item = DownloadItem(
                origin=node,
                owner=f"{'anon' if best.name is None else best.name}_{best.user}",
                people=[Person() if best.name is None else Person(best.name, {"canvas": best.user})],
                inner_name=best.file,
                is_work=best.file is not None,
                serial=int(best.attachment or 0) % 10**18,
                late=best.late,
            )
            if len(likely) > 1:
                item.doubt = f"Took {best.user} as the Canvas id in {node.name}. Give the roster to be sure."
            items.append(item)
        return items if _is_download(items, known) else []

    def is_export(self, table: CsvTable) -> bool:
        has_assignments = table.has("section") and any(map(_COLUMN.fullmatch, table.header))
        return table.has("id") and (table.has("sis login id", "sis user id") or has_assignments)

    def read_members(self, members: list[Member], table: CsvTable) -> list[Member]:
        """Not the row of points or of posting policies, nor the test student that Canvas lists last."""
        students, dues = [], table.cells("due in canvas")  # from `canvas pull`
        for member in members:
            id, name = member.ids.get("canvas"), letters(member.name or "")
            if id is None and name in ("", "pointspossible"):
                continue
            if id is None or not id.isdecimal():
                table.fail(
                    member.line, "the ID is not a whole number. Export the gradebook from Canvas again."
                )
            if dues[member.line]:
                member.due = known_time(dues[member.line])
            if "id" in member.ids or name not in ("studenttest", "teststudent"):
                students.append(member)
        return students

    def columns(self, table: CsvTable) -> list[GradeColumn]:
        points = next(
            (line for line, row in table.rows.items() if "pointspossible" in map(letters, row)), None
        )
        columns = []
        for at, match in headers_matching(table, _COLUMN).items():
            possible = parse_number(table.cell(points, at)) if points else None
            columns.append(GradeColumn(at, match[0], match[1], match[2], possible))
        return columns

    def grade_rows(self, table: CsvTable, column: GradeColumn, grades: Grades) -> Rows:
        # Canvas reads these by position. It takes either both SIS columns or the login alone.
        titles = ("ID", "SIS User ID", "SIS Login ID") if table.has("SIS Login ID") else ("ID",)
        header, *rows = grade_table(table, titles, column, grades)
        sections = table.cells("section")
        sheet: Rows = [["Student", *header[:-1], "Section", column.header]]
        for (member, _), (*ids, points) in zip(grades, rows, strict=True):
            sheet.append([member.name or "", *ids, sections[member.line], points])
        return sheet

    def feedback_name(self, origins: Sequence[str], member: Member | None) -> str | None:
        """Canvas shows the file under the name of the student's own upload, so it must be of that kind."""
        id = member.ids.get("canvas") if member else None
        uploads = {}
        for readings in filter(None, map(_readings, origins)):
            upload = next((reading for reading in readings if reading.user == id), readings[0])
            uploads[PurePosixPath(upload.file or "").suffix.lower()] = upload
        for kind in FORMS:
            if kind in uploads:
                upload = uploads[kind]
                start = "anon" if upload.name is None else "feedback"
                return f"{start}_{upload.user}_{upload.attachment}_report{kind}"
        return None


def _is_download(items: list[DownloadItem], known: set[str]) -> bool:
    """Names such as "okafor_2026_03_lab.zip" only look like Canvas's: they repeat a number or are folders."""
    users = {item.people[0].ids.get("canvas", item.owner) for item in items}
    if 2 * len(users) <= len({p.owner for p in items}) or all(isinstance(p.origin, Folder) for p in items):
        return False
    # Partners who are graded one by one do share a number, but then the file is the same.
    files = defaultdict(set)
    for item in items:
        size = item.origin.size if isinstance(item.origin, File) else None
        files[item.serial or item.origin.name].add((item.inner_name, size))
    return 2 * len(users & known) > len(users) or 2 * len(files) > sum(map(len, files.values()))


def _readings(name: str) -> list[_Reading]:
    """Several, where a group's name ends with a number or a file's name begins with one."""
    match = _ANONYMOUS.fullmatch(name)
    if match:
        return [_Reading(None, bool(match[1]), match[2], match[3], match[4])]
    readings: list[_Reading] = []
    for at in (at for at, character in enumerate(name) if character == "_"):
        start = name[:at]
        match = _AFTER_NAME.fullmatch(name, at)
        if match and start == start.lower() and not re.search(r"[ .-]|_late$|_\d+_\d+_", start):
            readings.append(_Reading(start, bool(match[1]), match[2], match[3], match[4]))
    return readings
