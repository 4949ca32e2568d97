"""One submission's report, as a self-contained page."""

from functools import lru_cache

from markupsafe import Markup

from grader.data.figures import Figure
from grader.report import geometry, wording
from grader.report.outline import CheckRow, TaskOutline, outline
from grader.report.pages import TEMPLATES, render_page
from grader.report.text import count
from grader.result import Result


def render_report(result: Result, *, staff: bool = False) -> str:
    """The page shows all that `result` holds, so a student's is made from `result.for_student()`."""
    return render_page("report.html", report=outline(result), staff=staff)


@lru_cache(maxsize=256)
def draw(figure: Figure) -> Markup:
    """As inline SVG, or a table."""
    template = TEMPLATES.get_template(f"figures/{type(figure).__name__.lower()}.html")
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
