"""Showing what a push will change, asking, and saying how it went."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import click

from grader.errors import GraderError
from grader.lms.canvas_api.changes import Change
from grader.lms.canvas_api.objects import EXCUSED
from grader.lms.canvas_api.push import Push
from grader.progress import track
from grader.report.text import count, inert


def show(push: Push) -> None:
    changes = sorted((change for each in push.plan for change in each), key=lambda change: change.name)
    due, held = [c for c in changes if c.is_due], [c for c in changes if c.held]
    excused = sum(c.before == c.after == EXCUSED and not c.held for c in changes)
    figures = {
        "to send": len(due),
        "up to date": len(changes) - len(due) - len(held) - excused,
        "excused": excused,
        "held back": len(held),
    }
    summary = ", ".join(f"{figure} {what}" for what, figure in figures.items() if figure)
    click.echo(inert(f"{push.title} ({' + '.join(push.link.assignments)}){push.scale.remark}: {summary}."))
    width = max((len(change.name) for change in due), default=0)
    for change in due:
        extras = ["new report"] * bool(change.tag) + ["Canvas deducts for lateness"] * change.is_deducted
        click.echo(inert(f"  {change.name:{width}}  {_move(change):16}{', '.join(extras)}".rstrip()))
    _by_reason("Held back", ((c.held, _label(push, c)) for c in held))
    _by_reason(
        "To be sent, but look first",
        ((doubt, _label(push, c)) for c in due for doubt in push.returns[c.user].doubts),
    )
    if due:
        is_hidden = push.client.assignment.post_manually
        click.echo("Grades are posted by hand there." if is_hidden else "Students will see this at once.")
    click.echo()


def send(pushes: Sequence[Push], *, ask: bool) -> None:
    steps = [(push, each) for push in pushes for each in push.plan if any(c.is_due for c in each)]
    total = sum(change.is_due for _, changes in steps for change in changes)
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
                sent += not problem
                failed += [(problem, f"{push.title}: {_label(push, change)}")] * bool(problem)
    finally:
        click.echo(f"Sent {sent} of {total}.")
        _by_reason("Not sent", failed)
    if failed:
        raise GraderError("Not all was sent. Push again when that is put right: nothing is sent twice.")


def _move(change: Change) -> str:
    return change.after if change.before == change.after else f"{change.before or 'none'} -> {change.after}"


def _label(push: Push, change: Change) -> str:
    due = push.returns.get(change.user)
    name = f"{change.name} ({due.student})" if due else change.name
    return f"{name}: {_move(change)}" if change.before or change.after else name


def _by_reason(heading: str, lines: Iterable[tuple[str, str]]) -> None:
    students = defaultdict(list)
    for reason, student in lines:
        students[reason].append(student)
    if students:
        click.echo(f"{heading}:")
    for reason, names in students.items():
        click.echo(inert("\n    ".join([f"  {reason}", *names])))
