from pathlib import Path
from typing import Any

import click

from grader.commands import options


@click.group()
def canvas() -> None:
    """Fetch submissions from Canvas, and return grades and reports.

    Set CANVAS_URL to the address of your site, and CANVAS_TOKEN to an access token for it.
    """


@canvas.command()
@click.argument("out", metavar="DIR", type=options.FOLDER)
@click.option("--from", "page", metavar="URL", help="The assignment's page in Canvas. Needed the first time.")
@options.course
@options.assignment
@options.jobs
@options.unconfined
def pull(
    out: Path,
    page: str | None,
    course_path: Path | None,
    only: tuple[str, ...],
    **others: Any,
) -> None:
    """Add new submissions, with times, groups and extensions, to the term in DIR, and grade them."""
    from grader.canvas.terminal import pull_into
    from grader.commands.grade import grade
    from grader.course.bank.private_seed import privately_seeded
    from grader.term.run import course_of_term

    pull_into(out, privately_seeded(course_of_term(course_path, only, out), options.announce), page, only)
    # As a command of its own, which can move into a container that has no network.
    with grade.make_context("grade", ["--out", str(out)], parent=click.get_current_context()) as context:
        context.params.update(course_path=course_path, **others)
        grade.invoke(context)


@canvas.command()
@click.argument("out", metavar="DIR", type=options.FOLDER)
@options.assignment
@click.option(
    "--overwrite",
    multiple=True,
    metavar="STUDENT",
    help='Replace a grade that somebody else set in Canvas. May be repeated, or "all".',
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def push(out: Path, only: tuple[str, ...], overwrite: tuple[str, ...], dry_run: bool, yes: bool) -> None:
    """Return the grades and reports of the term in DIR. Shows what will change, and asks first."""
    from grader.canvas.terminal import push_from

    push_from(out, only, overwrite, dry_run=dry_run, ask=not yes)
