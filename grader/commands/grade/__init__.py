import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.commands import options
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.commands.grade.class_run import ClassRun

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_LINES_SHOWN = 10


@click.command()
@click.argument("path", type=options.EXISTING)
@click.option("--out", type=options.FOLDER, required=True, help="The output folder. Use it again to regrade.")
@click.option("--roster", type=_FILE, help="A CSV of students, or the export of Canvas or Moodle.")
@click.option("--adjustments", type=_FILE, help="A CSV of extensions, manual points and comments.")
@click.option("--column", help="The title or id of the Canvas assignment to fill in.")
@options.course
@options.assignment
@options.jobs
@options.reveal
@options.unconfined
def grade(
    path: Path,
    course_path: Path | None,
    only: tuple[str, ...],
    jobs: int | None,
    unconfined: bool,
    **others: Any,
) -> None:
    """Grade a class from a folder, a zip or an LMS download."""
    from grader.commands.cores import available_cores
    from grader.commands.grade.class_run import ClassRun
    from grader.course.location import open_instructors_course

    course = open_instructors_course(course_path, only)
    run_and_report(
        ClassRun(
            course=course, download=path, jobs=jobs or available_cores(), confine=not unconfined, **others
        )
    )


def run_and_report(run: "ClassRun") -> None:
    from grader.report.text import count, inert

    run.announce, run.track = options.announce, _track
    finished = run.run()
    states = Counter(summary.state for summary in finished.summaries)
    others = "".join(
        f", {n} {state.replace('_', ' ')}" for state, n in sorted(states.items()) if state != "graded"
    )
    click.echo(
        f"{count(states['graded'], 'student')} graded{others}. The code of {finished.run_afresh} was run."
    )
    for heading, lines in (("Scores that moved", finished.moved), ("For your attention", finished.attention)):
        if lines:
            more = [f"... and {len(lines) - _LINES_SHOWN} more on the class page"] * (
                len(lines) > _LINES_SHOWN
            )
            click.echo(
                f"\n{heading}:" + "".join(f"\n  {inert(line)}" for line in lines[:_LINES_SHOWN] + more)
            )
    page, *exports = finished.files
    click.echo(f"\nFor students: {run.out / 'reports'}\nGrades:       {', '.join(map(str, exports))}")
    click.echo(f"Open {page.resolve()}")
    if states["grader_error"]:
        raise GraderError(
            "The grader failed for some students. Their staff reports give the cause; mend it and run again."
        )


def _track(items: Iterable[Any], total: int) -> Iterator[Any]:
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No refreshing thread: workers are forked while the bar is up.
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stderr=False
    ) as progress:
        bar = progress.add_task("Grading", total=total)
        progress.refresh()
        for item in items:
            progress.update(bar, advance=1, refresh=True)
            yield item
