import io
import sys
from pathlib import Path

import click

from grader.commands import options


@click.command()
@click.argument("path", type=options.EXISTING, required=False)
@click.option("--out", type=options.FOLDER, help="Where the reports go. By default, grader-report.")
@options.course
@options.assignment
@click.option("--task", "tasks", multiple=True, metavar="ID", help="Only this task. May be repeated.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@options.reveal
@options.unconfined
def check(
    path: Path | None,
    out: Path | None,
    course_path: Path | None,
    only: tuple[str, ...],
    tasks: tuple[str, ...],
    watch: bool,
    reveal: bool,
    unconfined: bool,
) -> None:
    """Check one submission: a folder, a file or a zip.

    PATH is by default the student kit that you are in, or else the current folder.
    """
    from grader.course.location import open_course
    from grader.kit.check.start import open_session

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the student's characters
    course = open_course(course_path, only)
    with open_session(course, path, out, tasks, reveal=reveal, confine=not unconfined) as session:
        status = session.watch() if watch else session.check(session.work.read())
    sys.exit(status)
