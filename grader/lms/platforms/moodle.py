"""Moodle: its download, the grading worksheet filled in, and the zip of reports that it takes as feedback.

A download has "<name>_<participant or group id>_assignsubmission_<plugin>" as a folder or a file's prefix.
"""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from grader.course.times import known_time
from grader.intake.tree import Node
from grader.lms.entry import Person
from grader.lms.piece import Piece
from grader.lms.platform import Platform
from grader.lms.roster import Member
from grader.lms.table import Table, Verbatim, parse_number
from grader.lms.upload import Column, Rows, Upload
from grader.report.text import number

_NAME = re.compile(r"(.*?)(?:_([0-9]+))?_assignsubmission_([a-z]+)(?:_(.*))?")
_IDENTIFIER = re.compile(r"(\D*?) ?([0-9]+)")
_EXTENSION = re.compile(r"extension[^:]*?(?::|until )\s*(.+?)(?: - |$)", re.IGNORECASE)


class Moodle(Platform):
    export = "Moodle's grading worksheet"
    id_titles: ClassVar[Mapping[str, tuple[str, ...]]] = {"moodle": ("identifier",)}
    exports_one_assignment = True
    feedback_needs_export = True  # a number in the download may be a group's, and so some stranger's too
    advice = (
        "Upload the worksheet first and the zip second: after the zip, Moodle skips the worksheet's rows."
    )

    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[Piece]:
        matches = [(node, match.groups()) for node in nodes if (match := _NAME.fullmatch(node.name))]
        return [
            Piece(
                origin=node,
                owner=f"{name}_{id or 'group'}".replace(" ", "_"),
                people=[Person(name.partition("_")[0], {"moodle": id} if id else {})],
                inner_name=file or None,
                is_work=plugin == "file",
            )
            for node, (name, id, plugin, file) in matches
        ]

    def is_export(self, table: Table) -> bool:
        return table.has("identifier") and table.has("grade") and table.has("last modified (grade)")

    def read_member(self, member: Member, table: Table) -> Member:
        def cell(title: str) -> str:
            return table.cell(member.line, table.column(title))

        identifier = _IDENTIFIER.fullmatch(cell("identifier"))
        if not identifier:
            table.fail(member.line, "the Identifier has no number.")
        member.pseudonym, member.ids["moodle"] = identifier.groups()
        if member.name and member.name.startswith(identifier[0]):  # marking is anonymous
            member.name = member.name.removeprefix(identifier[0]).strip(" ()") or None
        member.submitted = known_time(cell("last modified (submission)"))
        # An override gives the student a due date of their own, and an extension is part of the status.
        written = [
            text for text in (cell("due date"), *_EXTENSION.findall(cell("status"))) if text.strip("-")
        ]
        times = [time for text in written if (time := known_time(text))]
        member.due = max(times, default=None)
        if len(times) < len(written):
            member.doubt = (
                'Their date in Moodle cannot be read. Give it in the "due" column of the adjustments.'
            )
        return member

    def columns(self, table: Table) -> list[Column]:
        at, possible = table.column("grade"), parse_number(_maximum(table))  # a scale has no maximum
        return (
            [Column(at, "the worksheet's Grade", "", possible=possible)]
            if possible and at is not None
            else []
        )

    def grade_rows(self, upload: Upload) -> Rows:
        """Rows with no grade are left out, and other cells kept: an empty comment erases Moodle's own."""
        table, possible = upload.table, upload.column.possible or 0
        changeable, status = table.column("grade can be changed"), table.column("status")
        comments, decimal_mark = table.column("feedback comments"), "," if "," in _maximum(table) else "."
        rows: Rows = [table.header]
        for grade in upload.grades:
            line = grade.member.line
            if grade.points > possible:
                above = f"{number(grade.points)} is uploaded as {number(possible)}"
                upload.say(f"Moodle ignores a grade above its maximum, so {above}.", grade)
            if table.cell(line, changeable).lower() == "no":
                upload.say("The grade is locked in Moodle, which will ignore it. Unlock it there.", grade)
            if table.cell(line, status).lower().startswith("draft"):
                upload.say("Moodle has this as a draft, but it was graded. Ask whether it is final.", grade)
            row = [Verbatim(old) if at == comments else old for at, old in enumerate(table.rows[line])]
            row[upload.column.at] = f"{min(grade.points, possible):.2f}".replace(".", decimal_mark)
            rows.append(row)
        return rows

    def feedback_name(self, origins: Sequence[str], member: Member | None) -> str | None:
        if member is None:
            return None
        # Moodle splits the folder's name at "_", and skips names that begin with "." or "~".
        name = " ".join(re.findall(r"[^\W_]+", member.name or ""))[:60] or "Participant"
        return f"{name}_{member.ids['moodle']}_assignsubmission_file/report.html"


def is_translated_worksheet(table: Table) -> bool:
    """In any language, it starts each row with one word and a number, and repeats the maximum grade."""
    if not table.rows:
        return False
    first, *others = ({cell.strip() for cell in column} for column in zip(*table.rows.values(), strict=True))
    words = {match[1] if (match := _IDENTIFIER.fullmatch(cell)) else "" for cell in first}
    has_maximum = any(len(cells) == 1 and re.fullmatch(r"\d+[.,]\d\d", min(cells)) for cells in others)
    return len(words) == 1 and words != {""} and has_maximum


def _maximum(table: Table) -> str:
    return table.cell(next(iter(table.rows)), table.column("maximum grade"))
