import dataclasses
import shlex
import tempfile
from datetime import timedelta
from pathlib import Path

import click

from grader.commands import options
from grader.commands.grade import run_and_report


@click.command()
@click.option(
    "--out", type=options.FOLDER, default="grader-demo", show_default=True, help="The output folder."
)
@options.assignment
def demo(out: Path, only: tuple[str, ...]) -> None:
    """Grade an invented class through a term of the built-in course."""
    from msgspec.structs import replace

    from grader.commands.demo.example_term import FIRST_DUE, example_term
    from grader.commands.grade.class_run import ClassRun
    from grader.cores import available_cores
    from grader.course.config import LatePolicy
    from grader.course.location import builtin_root, open_course
    from grader.sandbox.launcher import can_confine

    course = open_course(builtin_root(), only)
    for week, assignment in enumerate(course.config.assignments):
        assignment.due = f"{FIRST_DUE + timedelta(weeks=week):%Y-%m-%d %H:%M}"
    title, late = f"{course.config.title} (an invented class)", LatePolicy(percent_per_day=10, slip_days=2)
    course = dataclasses.replace(
        course, config=replace(course.config, title=title, time_zone="UTC", late=late)
    )
    confine = can_confine(course)  # the examples are our own, so they may run anywhere
    quoted = shlex.quote(str(out))
    with tempfile.TemporaryDirectory() as folder:
        steps = list(example_term(course, Path(folder)))
        for step in steps:
            files = f"{step.download.name} --roster {step.worksheet.name}"
            files += f" --adjustments {step.adjustments.name}" if step.adjustments else ""
            click.secho(f"$ grader grade {files} --assignment {step.assignment.id} --out {quoted}", bold=True)
            run = ClassRun(
                course=dataclasses.replace(course, assignments=[step.assignment]),
                are_named=True,
                paths=[step.download],
                roster=step.worksheet,
                adjustments=step.adjustments,
                out=out,
                jobs=available_cores(),
                confine=confine,
            )
            run_and_report(run, briefly=step is not steps[-1])
    click.echo(f"To mark by hand, such as a whole group who failed alike, try: grader mark {quoted}")
