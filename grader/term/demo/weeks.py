"""An invented term on Moodle, graded a run at a time: an assignment a week, a resubmission and a dispute."""

import dataclasses
import shlex
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import click
from msgspec.structs import replace

from grader.cores import available_cores
from grader.course.config import AssignmentConfig, LatePolicy
from grader.course.launcher import can_confine
from grader.course.location import Course, builtin_root, open_course
from grader.course.times import parse_time
from grader.files import write_whole
from grader.lms.feedback_zip import zipped
from grader.lms.table import table_file
from grader.progress import track
from grader.term.demo.example_class import believable_work
from grader.term.run import ClassRun
from grader.term.terminal import show_counts, show_run

FIRST_DUE = datetime(2027, 3, 1, 23, 59)
_BIRDS = ["Avocet", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar", "Godwit", "Heron", "Ibis", "Jay"]
_NAMES = [f"{bird} {tree}" for tree in ("Alder", "Birch", "Cedar") for bird in _BIRDS]
_WORKSHEET = ["Identifier", "Full name", "Email address", "Group", "Grade", "Maximum Grade"]
_WORKSHEET += ["Last modified (submission)", "Last modified (grade)"]
_DISPUTES, _RESUBMITS, _HAS_EXTENSION, _IS_OFTEN_LATE, _DROPS = 3, 6, 16, 5, 29


@dataclass
class Step:
    """One run of `grader grade`."""

    assignment: AssignmentConfig
    download: Path
    worksheet: Path
    adjustments: Path | None


def example_term(course: Course, folder: Path) -> Iterator[Step]:
    works = believable_work(course, len(_NAMES))
    first, last = course.assignments[0], course.assignments[-1]
    for week, assignment in enumerate(course.assignments):
        theirs = {
            number: {name: text for name, text in work.items() if name.lower().startswith(assignment.id)}
            for number, work in enumerate(works)
        }
        hours = {number: -3 - number for number in theirs} | {_IS_OFTEN_LATE: 20, _HAS_EXTENSION: 44}
        if week and assignment is last:
            del theirs[_DROPS]
        step = _step(course, assignment, folder / f"week{week + 1}", theirs, hours)
        if assignment is last:
            due = parse_time(last.due or "") + timedelta(days=3)
            step.adjustments = folder / "extensions.csv"
            write_whole(step.adjustments, f"student,due\n{_NAMES[_HAS_EXTENSION]},{due:%Y-%m-%d %H:%M}\n")
        yield step
    mended = {_RESUBMITS: {first.task_files[0]: course.solution(first)}}
    step = _step(
        course,
        first,
        folder / "resubmission",
        {n: mended.get(n, {}) for n in range(len(_NAMES))},
        {_RESUBMITS: 30},
    )
    step.adjustments = folder / "disputes.csv"
    write_whole(step.adjustments, f"student,points,comment\n{_NAMES[_DISPUTES]},5,The method is right.\n")
    yield step


def _step(
    course: Course,
    assignment: AssignmentConfig,
    stem: Path,
    works: dict[int, dict[str, str]],
    hours: dict[int, int],
) -> Step:
    rows, files = [_WORKSHEET], []
    most = f"{sum(task.points for task in assignment.tasks):.2f}"
    for number, work in works.items():
        # Moodle numbers the students anew for each assignment.
        name, id = _NAMES[number], 100 * (course.config.assignments.index(assignment) + 1) + number
        time = (
            f"{parse_time(assignment.due or '') + timedelta(hours=hours[number]):%Y-%m-%d %H:%M}"
            if work
            else "-"
        )
        email = f"{name.lower().replace(' ', '.')}@example.edu"
        rows.append([f"Participant {id}", name, email, f"Lab {'AB'[number % 2]}", "", most, time, "-"])
        files += [(f"{name}_{id}_assignsubmission_file/{file}", text.encode()) for file, text in work.items()]
    step = Step(assignment, stem.with_suffix(".zip"), stem.with_suffix(".csv"), None)
    write_whole(step.download, zipped(files))
    write_whole(step.worksheet, table_file(rows))
    return step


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
