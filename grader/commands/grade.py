import contextlib
from pathlib import Path
from typing import Any

import click

from grader.commands import options

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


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
    from grader.cores import available_cores
    from grader.course.bank.private_seed import privately_seeded
    from grader.course.launcher import has_confinement
    from grader.progress import track
    from grader.term.folder import OutputFolder
    from grader.term.run import ClassRun, course_of_term
    from grader.term.terminal import show_run

    course = course_of_term(course_path, only, out)
    if not unconfined:
        with contextlib.nullcontext() if has_confinement() else OutputFolder(out).reserved():
            move_if_needed(course, out)
    run = ClassRun(
        course=privately_seeded(course, options.announce),
        are_named=bool(only),
        out=out,
        jobs=jobs or available_cores(),
        confine=not unconfined,
        announce=options.announce,
        track=track,
        **others,
    )
    show_run(run.run(), out)
