"""One submission's report, as a self-contained page."""

from markupsafe import Markup

from grader.report.drawing import draw
from grader.report.outline import TaskOutline, outline
from grader.report.pages import render_page
from grader.result import Result


def render_report(result: Result, *, staff: bool = False) -> str:
    """The page shows all that `result` holds, so a student's is made from `result.for_student()`."""
    return render_page("report.html", report=outline(result), staff=staff, listing=_listing, draw=draw)


def _listing(task: TaskOutline) -> list[tuple[int, Markup, bool]]:
    """Each line of the task's source: its number, its markup, and whether the traceback passes through it."""
    from grader.report.highlight import highlighted_lines  # slow to import, and a clean report has no source

    source, lead = task.result.source, task.lead
    assert source is not None
    raised = {frame.line for frame in lead.traceback if frame.file == source.file} if lead else set()
    lines = enumerate(highlighted_lines(source.text), source.first_line)
    return [(number, line, number in raised) for number, line in lines]
