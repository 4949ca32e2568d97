"""What a run says in the terminal when it has finished."""

from collections import Counter
from pathlib import Path

import click

from grader.errors import GraderError
from grader.report.class_page import gathered
from grader.report.summary import STATES
from grader.report.text import count, inert
from grader.term.folder import INDEX
from grader.term.history import sentence
from grader.term.run import FinishedRun

_LINES_SHOWN, _NAMES_SHOWN = 10, 3


def show_counts(finished: FinishedRun) -> None:
    states = Counter(summary.state for summary in finished.summaries)
    others = "".join(f", {n} {STATES[state]}" for state, n in sorted(states.items()) if state != "graded")
    graded = count(states["graded"], "student")
    click.echo(f"{graded} graded{others}. The code of {finished.run_afresh} was run.")


def show_run(finished: FinishedRun, out: Path) -> None:
    """Raises GraderError afterwards if the grader failed for anybody."""
    show_counts(finished)
    labels = {
        s.student: f"{s.name} ({s.student})" for s in finished.summaries if s.name not in (None, s.student)
    }
    moved = [
        _about(c.assignment or "total", labels.get(c.student, c.student), f"{sentence(c)}.")
        for c in finished.moved
    ]
    _show("Scores that moved", moved)
    urgent: list[str] = []
    others: list[str] = []
    for item in gathered(finished.attention):
        students = item.students
        names = [labels.get(student, student) for student in students[:_NAMES_SHOWN]]
        if len(students) > _NAMES_SHOWN:
            names.append(count(len(students) - _NAMES_SHOWN, "other"))
        lines = urgent if item.urgency == "upload" else others
        lines.append(_about(item.assignment, ", ".join(names), item.text))
    _show("Before you upload", urgent, len(urgent))
    _show("For your attention", others)
    click.echo(f"\nFor students: {out / 'reports'}\nGrades:       {', '.join(map(str, finished.exports))}")
    click.echo(f"Open {(out / INDEX).resolve()}")
    if any(summary.state == "grader_error" for summary in finished.summaries):
        raise GraderError(
            "The grader failed for some students. Their staff reports give the cause; mend it and run again."
        )


def _about(assignment: str | None, who: str, text: str) -> str:
    parts = []
    if assignment:
        parts.append(f"[{assignment}]")
    if who:
        parts.append(f"{who}:")
    if text:
        parts.append(text)
    return " ".join(parts)


def _show(heading: str, lines: list[str], most: int = _LINES_SHOWN) -> None:
    if lines:
        click.echo(f"\n{heading}:")
    for line in lines[:most]:
        click.echo(f"  {inert(line)}")
    if len(lines) > most:
        click.echo(f"  ... and {len(lines) - most} more on the class page")
