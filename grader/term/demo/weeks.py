"""Grading the invented term, a run at a time, as an instructor would."""

import dataclasses
import shlex
import tempfile
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

import click
from msgspec.structs import replace

from grader.cores import available_cores
from grader.course.config import LatePolicy
from grader.course.launcher import can_confine
from grader.course.location import Course, builtin_root, open_course
from grader.progress import track
from grader.term.demo.example_term import FIRST_DUE, example_term
from grader.term.run import ClassRun
from grader.term.terminal import show_counts, show_run


def run_demo(out: Path, only: tuple[str, ...], announce: Callable[[str], None]) -> None:
    course = _with_deadlines(open_course(builtin_root(), only))
    confine = can_confine(course)  # the examples are our own, so they may run anywhere
    quoted = shlex.quote(str(out))
    with tempfile.TemporaryDirectory() as folder:
        steps = list(example_term(course, Path(folder)))
        for step in steps:
            files = f"{step.download.name} --roster {step.worksheet.name}"
            if step.adjustments:
                files += f" --adjustments {step.adjustments.name}"
            click.secho(f"$ grader grade {files} --assignment {step.assignment.id} --out {quoted}", bold=True)
            finished = ClassRun(
                course=dataclasses.replace(course, assignments=[step.assignment]),
                are_named=True,
                paths=[step.download],
                roster=step.worksheet,
                adjustments=step.adjustments,
                out=out,
                jobs=available_cores(),
                confine=confine,
                announce=announce,
                track=track,
            ).run()
            if step is steps[-1]:
                show_run(finished, out)
            else:
                show_counts(finished)
    click.echo(f"To mark by hand, such as a whole group who failed alike, try: grader mark {quoted}")


def _with_deadlines(course: Course) -> Course:
    for week, assignment in enumerate(course.config.assignments):
        assignment.due = f"{FIRST_DUE + timedelta(weeks=week):%Y-%m-%d %H:%M}"
    config = replace(
        course.config,
        title=f"{course.config.title} (an invented class)",
        time_zone="UTC",
        late=LatePolicy(percent_per_day=10, slip_days=2),
    )
    return dataclasses.replace(course, config=config)
