import contextlib
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.commands import options
from grader.errors import GraderError, UsageError
from grader.progress import track

if TYPE_CHECKING:
    from grader.commands.grade.class_run import ClassRun
    from grader.course.location import Course

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_LINES_SHOWN, _NAMES_SHOWN = 10, 3


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=options.EXISTING)
@click.option("--out", type=options.FOLDER, required=True, help="The term's folder. Each run adds to it.")
@click.option("--roster", type=_FILE, help="A CSV of students, or the platform's export of grades.")
@click.option("--adjustments", type=_FILE, help="A CSV of extensions, manual points, grades and comments.")
@click.option("--column", help="The title or id of the export's column to fill in.")
@options.course
@options.assignment
@options.jobs
@options.reveal
@options.unconfined
def grade(
    out: Path,
    course_path: Path | None,
    only: tuple[str, ...],
    jobs: int | None,
    unconfined: bool,
    **others: Any,
) -> None:
    """Add folders, zips or LMS downloads to a term and grade them. With no PATH, regrade what it holds."""
    from grader.commands.container import move_if_needed
    from grader.commands.grade.class_run import ClassRun
    from grader.cores import available_cores
    from grader.course.bank.private_seed import privately_seeded

    course = course_of_term(course_path, only, out)
    if not unconfined:
        move_if_needed(course, out)
    course, jobs = privately_seeded(course, options.announce), jobs or available_cores()
    run_and_report(
        ClassRun(course=course, are_named=bool(only), out=out, jobs=jobs, confine=not unconfined, **others)
    )


def course_of_term(path: Path | None, only: tuple[str, ...], out: Path) -> "Course":
    """The one that was named, or that we are in, or else the one that the term remembers."""
    from grader.course.location import CONFIG_FILE, open_instructors_course
    from grader.term.folder import OutputFolder
    from grader.term.term import Term

    is_in_course = any((folder / CONFIG_FILE).exists() for folder in (Path.cwd(), *Path.cwd().parents))
    if path is None and not is_in_course:
        # A new folder only lacks a course. What is wrong with an old one must be said.
        ignored = () if OutputFolder(out).shows_a_term else (UsageError,)
        with contextlib.suppress(*ignored), contextlib.closing(Term.open(out)) as term:
            path = term.course_root
    return open_instructors_course(path, only)


def run_and_report(run: "ClassRun", *, briefly: bool = False) -> None:
    from grader.report.class_page import gathered
    from grader.report.summary import STATES
    from grader.report.text import count
    from grader.term.history import sentence

    run.announce, run.track = options.announce, track
    finished = run.run()
    states = Counter(summary.state for summary in finished.summaries)
    others = "".join(f", {n} {STATES[state]}" for state, n in sorted(states.items()) if state != "graded")
    click.echo(
        f"{count(states['graded'], 'student')} graded{others}. The code of {finished.run_afresh} was run."
    )
    if briefly:
        return
    _show(
        "Scores that moved",
        [_about(c.assignment or "total", c.student, f"{sentence(c)}.") for c in finished.moved],
    )
    lines: dict[bool, list[str]] = {True: [], False: []}
    for item, students in gathered(finished.attention):
        more = [count(len(students) - _NAMES_SHOWN, "other")] * (len(students) > _NAMES_SHOWN)
        who = ", ".join([*students[:_NAMES_SHOWN], *more])
        lines[item.urgency == "upload"].append(_about(item.assignment, who, item.text))
    _show("Before you upload", lines[True], len(lines[True]))
    _show("For your attention", lines[False])
    click.echo(
        f"\nFor students: {run.out / 'reports'}\nGrades:       {', '.join(map(str, finished.exports))}"
    )
    click.echo(f"Open {(run.out / 'index.html').resolve()}")
    if states["grader_error"]:
        raise GraderError(
            "The grader failed for some students. Their staff reports give the cause; mend it and run again."
        )


def _about(assignment: str | None, who: str, text: str) -> str:
    return " ".join(filter(None, [assignment and f"[{assignment}]", who and f"{who}:", text]))


def _show(heading: str, lines: list[str], most: int = _LINES_SHOWN) -> None:
    from grader.report.text import inert

    if lines:
        more = [f"... and {len(lines) - most} more on the class page"] * (len(lines) > most)
        click.echo(f"\n{heading}:" + "".join(f"\n  {inert(line)}" for line in lines[:most] + more))
