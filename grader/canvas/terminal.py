"""Pulling and pushing at the terminal: what was fetched, what will change, and how it went."""

import contextlib
import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from grader.canvas import links
from grader.canvas.client import Client
from grader.canvas.connection import connect
from grader.canvas.objects import EXCUSED
from grader.canvas.pull import pull
from grader.canvas.push import Push
from grader.canvas.push_rules import GradeChange
from grader.course.location import Course
from grader.errors import GraderError, UsageError
from grader.progress import track
from grader.report.text import count, inert
from grader.term.term import Term


def pull_into(out: Path, course: Course, page: str | None, only: Sequence[str]) -> None:
    """From the assignment at `page`, or else from those that were pulled before."""
    site, session = connect()
    if page and not only and len(course.assignments) > 1:
        raise UsageError("Say with --assignment which of the course's assignments that page is for.")
    with session, Term.held(out, course) as term:
        ids = [assignment.id for assignment in course.assignments]
        chosen = [links.new_link(term, site, page, ids)] if page else links.stored_links(term, site, only)
        for link in chosen:
            own = [each for each in course.config.assignments if each.id in link.assignments]
            if own:  # else it has been taken out of the course
                narrowed = dataclasses.replace(course, assignments=own)
                pulled = pull(term, narrowed, Client(session, link), link)
                summary = f"{count(pulled.students, 'student')}, {count(pulled.new_attempts, 'new attempt')}"
                click.echo(inert("\n".join([f"{pulled.title}: {summary}.", *pulled.warnings])))


def push_from(out: Path, only: Sequence[str], overwrite: Sequence[str], *, dry_run: bool, ask: bool) -> None:
    site, session = connect()
    with session, contextlib.closing(Term.open(out)) as term, term.folder.pushing():
        named = {term.student(name).id for name in overwrite if name != "all"}
        overwritten = term.book.directory.by_id.keys() if "all" in overwrite else named
        chosen = links.stored_links(term, site, only)
        pushes = [Push(term, Client(session, link), link, overwritten) for link in chosen]
        for each in pushes:
            _show(each)
        if not dry_run:
            _send(pushes, ask=ask)


def _show(push: Push) -> None:
    changes = sorted((change for each in push.plan for change in each), key=lambda change: change.name)
    to_send, held = [c for c in changes if c.is_to_send], [c for c in changes if c.held]
    excused = sum(c.before == c.after == EXCUSED and not c.held for c in changes)
    figures = {
        "to send": len(to_send),
        "up to date": len(changes) - len(to_send) - len(held) - excused,
        "excused": excused,
        "held back": len(held),
    }
    summary = ", ".join(f"{figure} {what}" for what, figure in figures.items() if figure)
    click.echo(inert(f"{push.title} ({' + '.join(push.link.assignments)}){push.scale.remark}: {summary}."))
    width = max((len(change.name) for change in to_send), default=0)
    for change in to_send:
        extras = []
        if change.tag:
            extras.append("new report")
        if change.is_deducted:
            extras.append("Canvas deducts for lateness")
        if change.is_seen and push.client.assignment.post_manually:
            extras.append("already posted")
        click.echo(inert(f"  {change.name:{width}}  {_move(change):16}{', '.join(extras)}".rstrip()))
    _by_reason("Held back", ((c.held, _label(push, c)) for c in held))
    _by_reason(
        "To be sent, but look first",
        ((doubt, _label(push, c)) for c in to_send for doubt in push.returns[c.user].doubts),
    )
    if to_send:
        click.echo(_who_sees(to_send))
    click.echo()


def _send(pushes: Sequence[Push], *, ask: bool) -> None:
    steps = [(push, each) for push in pushes for each in push.plan if any(c.is_to_send for c in each)]
    total = sum(change.is_to_send for _, changes in steps for change in changes)
    if steps and ask:
        click.confirm(f"Send {count(total, 'change')} to {pushes[0].link.site}?", abort=True)
    for push in pushes:
        push.note_agreement()
    if not steps:
        return click.echo("Nothing to send.")
    sent, failed = 0, []
    try:
        for push, changes in track(steps, len(steps), "Sending"):
            for change, problem in push.send(changes):
                if problem:
                    failed.append((problem, f"{push.title}: {_label(push, change)}"))
                else:
                    sent += 1
    finally:
        click.echo(f"Sent {sent} of {total}.")
        _by_reason("Not sent", failed)
    if failed:
        raise GraderError("Not all was sent. Push again when that is put right: nothing is sent twice.")


def _who_sees(to_send: Sequence[GradeChange]) -> str:
    seen = sum(change.is_seen for change in to_send)
    if seen == len(to_send):
        return "Students will see this at once."
    if seen == 0:
        return "Students will see this when you post the grades in Canvas."
    return f"The {seen} already posted will be seen at once, and the rest when you post them in Canvas."


def _move(change: GradeChange) -> str:
    return change.after if change.before == change.after else f"{change.before or 'none'} -> {change.after}"


def _label(push: Push, change: GradeChange) -> str:
    ours = push.returns.get(change.user)
    name = f"{change.name} ({ours.student})" if ours else change.name
    return f"{name}: {_move(change)}" if change.before or change.after else name


def _by_reason(heading: str, lines: Iterable[tuple[str, str]]) -> None:
    students = defaultdict(list)
    for reason, student in lines:
        students[reason].append(student)
    if students:
        click.echo(f"{heading}:")
    for reason, names in students.items():
        click.echo(inert("\n    ".join([f"  {reason}", *names])))
