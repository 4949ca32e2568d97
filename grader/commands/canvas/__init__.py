import contextlib
import dataclasses
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.commands import options
from grader.errors import UsageError
from grader.progress import track

if TYPE_CHECKING:
    import requests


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
    from grader.commands.grade import course_of_term, grade
    from grader.course.bank.private_seed import privately_seeded
    from grader.lms.canvas_api import links
    from grader.lms.canvas_api.client import Client
    from grader.lms.canvas_api.pull import pull as pull_into
    from grader.report.text import count, inert
    from grader.term.term import Term

    site, session = _connect()
    course = privately_seeded(course_of_term(course_path, only, out), options.announce)
    if page and not only and course.assignments[1:]:
        raise UsageError("Say with --assignment which of the course's assignments that page is for.")
    with session, Term.held(out, course) as term:
        ids = [assignment.id for assignment in course.assignments]
        chosen = [links.new_link(term, site, page, ids)] if page else links.stored_links(term, site, only)
        for link in chosen:
            own = [
                assignment for assignment in course.config.assignments if assignment.id in link.assignments
            ]
            if own:  # else it has been taken out of the course
                narrowed = dataclasses.replace(course, assignments=own)
                pulled = pull_into(term, narrowed, Client(session, link), link, track)
                summary = f"{count(pulled.students, 'student')}, {count(pulled.new_attempts, 'new attempt')}"
                click.echo(inert("\n".join([f"{pulled.title}: {summary}.", *pulled.warnings])))
    # As a command of its own, which can move into a container that has no network.
    click.get_current_context().invoke(grade, paths=(), out=out, course_path=course_path, **others)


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
    from grader.commands.canvas.dialogue import send, show
    from grader.lms.canvas_api import links
    from grader.lms.canvas_api.client import Client
    from grader.lms.canvas_api.push import Push
    from grader.term.term import Term

    site, session = _connect()
    with session, contextlib.closing(Term.open(out)) as term, links.one_push_at_a_time(term):
        named = {term.student(name).id for name in overwrite if name != "all"}
        overwritten = term.book.directory.by_id.keys() if "all" in overwrite else named
        chosen = links.stored_links(term, site, only)
        pushes = [Push(term, Client(session, link), link, overwritten) for link in chosen]
        for each in pushes:
            show(each)
        if not dry_run:
            send(pushes, ask=not yes)


def _connect() -> tuple[str, "requests.Session"]:
    from grader.lms.canvas_api.connection import open_session, site_of

    # Taken out of the environment, so that no program that we start inherits it.
    url, token = os.environ.get("CANVAS_URL", ""), os.environ.pop("CANVAS_TOKEN", "").strip()
    if not (url and token):
        raise UsageError(
            "Set CANVAS_URL to the address of your Canvas site, and CANVAS_TOKEN to an access token. "
            "Canvas makes one under Account, Settings, New Access Token."
        )
    site = site_of(url)
    return site, open_session(site, token)
