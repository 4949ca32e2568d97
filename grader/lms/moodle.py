"""Moodle's grading worksheet, filled in, and the zip of reports that it takes as feedback files."""

import os
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from grader.lms.entry import Attention, Person
from grader.lms.roster import Roster
from grader.lms.table import parse_number, write_table
from grader.lms.upload import Grade, rescaling


def maximum_grade(roster: Roster) -> str | None:
    """As the worksheet writes it. None if the assignment is graded on a scale."""
    text = roster.table.cell(roster.members[0].line, roster.table.column("maximum grade"))
    return text if parse_number(text) else None


def write_worksheet(
    path: Path, roster: Roster, maximum: str, grades: list[Grade], most: float
) -> list[Attention]:
    """Rows with no grade are left out, and other cells kept: an empty comment would erase Moodle's own."""
    table = roster.table
    possible = parse_number(maximum) or most
    attention = rescaling("The Moodle assignment", most, possible)
    column, changeable = table.column("grade"), table.column("grade can be changed")
    rows = [table.header]
    for grade in grades:
        line, value = grade.member.line, grade.out_of(possible, most)
        if value > possible:
            text = f"Moodle ignores a grade above its maximum, so {value:g} is uploaded as {possible:g}."
            attention.append(Attention(text, grade.student))
        if table.cell(line, changeable).lower() == "no":
            attention.append(Attention("The grade is locked in Moodle, which will ignore it.", grade.student))
        if table.cell(line, table.column("status")).lower().startswith("draft"):
            attention.append(Attention("Moodle has this as a draft, but it was graded.", grade.student))
        cell = f"{min(value, possible):.2f}".replace(".", "," if "," in maximum else ".")
        rows.append([cell if at == column else old for at, old in enumerate(table.rows[line])])
    write_table(path, rows)
    return attention


def write_feedback(path: Path, reports: Iterable[tuple[Person, Path]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as out:
            for person, report in reports:
                # Moodle splits the folder's name at "_", and skips names that begin with "." or "~".
                name = " ".join(re.findall(r"[^\W_]+", person.name or ""))[:60] or "Participant"
                out.write(
                    report, f"{name}_{person.ids['moodle']}_assignsubmission_file/report{report.suffix}"
                )
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
