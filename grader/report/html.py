"""One submission's report, as a self-contained page."""

import secrets
from functools import lru_cache

from markupsafe import Markup, escape
from msgspec import msgpack
from msgspec.structs import replace

from grader.data.figures import Figure, Plot, Table
from grader.report import wording
from grader.report.outline import CheckRow, TaskOutline, outline
from grader.report.templating import TEMPLATES, render_page
from grader.report.text import count, visible
from grader.result import Result

# Stand-ins for who it is, which no student's text can hold.
_STUDENT, _NAME = secrets.token_hex(16), secrets.token_hex(16)


def render_report(result: Result, *, staff: bool = False) -> str:
    """The page shows all that `result` holds, so a student's is made from `result.for_student()`."""
    return render_page("report.html", report=outline(result), staff=staff)


@lru_cache(maxsize=256)
def draw(figure: Figure) -> Markup:
    """As inline SVG, or a table."""
    template = TEMPLATES.get_template(f"figures/{type(figure).__name__.lower()}.html")
    if isinstance(figure, Table | Plot):
        return Markup(template.render(figure=figure))
    from grader.report import geometry  # only with pictures

    return Markup(template.render(figure=figure, geometry=geometry))


def _line(row: CheckRow) -> Markup:
    points = wording.fraction(row.marks) if row.ran else count(row.marks.held, "point")
    if row.marks.known and not (row.marks.possible or row.marks.held):  # it has no share of the task
        points = ""
    return _filled_line(row.status, row.rule, wording.row_remark(row), points)


@lru_cache(maxsize=4096)
def _filled_line(*fields: str) -> Markup:
    """A report has hundreds of these, and a class has few that differ."""
    return Markup(vars(TEMPLATES.get_template("task.html").module)["row_line"](*fields))


def _listing(task: TaskOutline) -> list[tuple[int, Markup, bool]]:
    """Each line of the task's source: its number, its markup, and whether it is to be looked at."""
    from grader.report.highlight import highlighted_lines  # slow to import, and a clean report has no source

    source, lead = task.result.source, task.lead
    assert source is not None
    raised = {frame.line for frame in lead.traceback if frame.file == source.file} if lead else set()
    raised = {edit.line for edit in task.result.edits if edit.file == source.file} or raised
    lines = enumerate(highlighted_lines(source.text), source.first_line)
    return [(number, line, number in raised) for number, line in lines]


TEMPLATES.filters.update(draw=draw, line=_line, listing=_listing)


def staff_page(result: Result) -> bytes:
    return render_report(result, staff=True).encode()


def student_page(result: Result) -> bytes:
    """Of a result from which all that is for staff has been taken."""
    if any(task.status != "passed" for task in result.tasks):
        return render_report(result).encode()
    # The page shows neither the provenance nor the code of a task that passed.
    assignments = [
        replace(a, tasks=[replace(task, source=None) for task in a.tasks]) for a in result.assignments
    ]
    name = _STUDENT if result.name == result.student else result.name and _NAME
    anyone = replace(result, student=_STUDENT, name=name, assignments=assignments, provenance=None)
    page = _rendered(msgpack.encode(anyone))
    for stand_in, text in ((_STUDENT, result.student), (_NAME, result.name or "")):
        page = page.replace(stand_in.encode(), visible(escape(text)).encode())
    return page


@lru_cache(maxsize=32)
def _rendered(result: bytes) -> bytes:
    return render_report(msgpack.decode(result, type=Result)).encode()
