import shutil
import sys
from pathlib import Path

import click

from grader.cli import options


@click.command()
@click.argument("path", type=options.EXISTING, required=False)
@click.option(
    "--out", type=options.FOLDER, default="grader-report", show_default=True, help="Where reports go."
)
@options.course
@options.assignment
@options.reveal
@options.unconfined
def check(
    path: Path | None,
    out: Path,
    course_path: Path | None,
    only: tuple[str, ...],
    reveal: bool,
    unconfined: bool,
) -> None:
    """Check one submission: a folder, a file or a zip."""
    from grader.course.location import open_course
    from grader.sandbox.opening import open_launcher, prove_confinement, settings_for

    course = open_course(course_path, only)
    settings = settings_for(course, confine=not unconfined and not course.is_kit)
    with open_launcher(settings) as launcher:
        from msgspec import json

        from grader.bank.store import open_banks
        from grader.files import write_whole
        from grader.grading.grader import Grader
        from grader.intake import read_submission
        from grader.report.html import render_report
        from grader.report.terminal import render_terminal

        submission = read_submission(path or Path.cwd(), [a.id for a in course.config.assignments])
        banks = open_banks(course, lambda text: click.echo(text, err=True))
        prove_confinement(launcher, settings)
        full = Grader(course, banks, launcher).grade(submission)
    result = full.for_student(reveal=reveal)
    click.echo(render_terminal(result, colour=sys.stdout.isatty(), width=shutil.get_terminal_size().columns))
    for task in full.tasks:
        if task.error:
            click.echo(f"{task.id}: {task.error}", err=True)
    write_whole(out / "report.html", render_report(result))
    write_whole(out / "result.json", json.encode(result))
    sys.exit(3 if result.has_grader_error else int(any(task.status != "passed" for task in result.tasks)))
