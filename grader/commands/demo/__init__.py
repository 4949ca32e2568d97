import dataclasses
import tempfile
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
    """Grade an invented class on the built-in course."""
    from msgspec.structs import replace

    from grader.commands.cores import available_cores
    from grader.commands.demo.example_class import DUE, write_example_download
    from grader.commands.grade.class_run import ClassRun
    from grader.course.config import LatePolicy
    from grader.course.location import builtin_root, open_course
    from grader.sandbox.launcher import can_confine

    course = open_course(builtin_root(), only)
    for assignment in course.config.assignments:
        assignment.due = f"{DUE:%Y-%m-%d %H:%M}"
    title = f"{course.config.title} (an invented class)"
    config = replace(course.config, title=title, time_zone="UTC", late=LatePolicy(percent_per_day=10))
    course = dataclasses.replace(course, config=config)
    with tempfile.TemporaryDirectory() as folder:
        download, roster, adjustments = write_example_download(course, Path(folder))
        run_and_report(
            ClassRun(
                course=course,
                download=download,
                roster=roster,
                adjustments=adjustments,
                out=out,
                jobs=available_cores(),
                confine=can_confine(course),  # the examples are our own, so they may run anywhere
            )
        )
