"""Canvas's gradebook import: the identity columns of the instructor's export, and one assignment."""

from collections.abc import Sequence
from pathlib import Path

from grader.course.config_file import suggestion
from grader.errors import UsageError
from grader.intake.inventory import listed
from grader.intake.names import letters, spelled_in
from grader.lms.entry import Attention
from grader.lms.roster import Roster, canvas_assignments
from grader.lms.table import parse_number, write_table
from grader.lms.upload import Grade, rescaling


def choose_column(roster: Roster, wanted: str | None, titles: Sequence[str]) -> int | None:
    """The column that was asked for by title or id, or else the only one that fits."""
    headers = {at: roster.table.header[at] for at in canvas_assignments(roster.table)}
    if wanted is None:
        fitting = [at for at, header in headers.items() if any(_is_called(header, t) for t in titles)]
        # A looser fit is taken only where a wrong guess could overwrite no grade.
        empty = [at for at in headers if not any(roster.table.cell(member.line, at) for member in roster)]
        fitting = fitting or [
            at for at in empty if len(headers) == 1 or any(_mentions(headers[at], t) for t in titles)
        ]
        return fitting[0] if len(fitting) == 1 else None
    fitting = [at for at, header in headers.items() if _is_called(header, wanted)]
    if len(fitting) != 1:
        cure = suggestion(wanted, headers.values())
        raise UsageError(f"{wanted!r} does not name one assignment in {roster.table.path}. {cure}")
    return fitting[0]


def _is_called(header: str, name: str) -> bool:
    return letters(name) in map(letters, (header, *header.rsplit("(", 1)))


def _mentions(header: str, title: str) -> bool:
    return spelled_in(title, [letters(word) for word in header.replace("_", " ").split()[:-1]])


def no_column(roster: Roster) -> Attention:
    choices = listed([roster.table.header[at] for at in canvas_assignments(roster.table)]) or "it has none"
    return Attention(
        f"No file for Canvas was written. Name the export's assignment with --column: {choices}."
    )


def write_import(
    path: Path, roster: Roster, column: int, grades: list[Grade], most: float
) -> list[Attention]:
    table = roster.table
    # Canvas reads these by position. It takes either both SIS columns or the login alone.
    has_login = table.column("SIS Login ID") is not None
    optional = ("SIS User ID", "SIS Login ID") if has_login else ()
    identity = {title: at for title in ("ID", *optional) if (at := table.column(title)) is not None}
    points_rows = [line for line, row in table.rows.items() if "pointspossible" in map(letters, row)]
    possible = (parse_number(table.cell(points_rows[0], column)) if points_rows else None) or most
    attention = [Attention(f"The file for Canvas fills in {table.header[column]}.")]
    attention += rescaling(table.header[column], most, possible)
    rows: list[Sequence[str | float]] = [["Student", *identity, "Section", table.header[column]]]
    for grade in grades:
        member = grade.member
        if table.cell(member.line, column).upper() == "EX":
            attention.append(Attention("Excused in Canvas, so the grade is not uploaded.", grade.student))
        else:
            ids = [table.cell(member.line, at) for at in identity.values()]
            rows.append([member.name or "", *ids, member.section, grade.out_of(possible, most)])
    write_table(path, rows)
    return attention
