"""Banks of format 1, which were stored under another digest and could hold placeholders."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import json

from grader.course.bank.format import Bank, StoredCase
from grader.course.bank.sources import FEEDBACK, NEVER_RUN, walk
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.data import wire
from grader.data.plain_types import KIND, TEXT, first_opaque
from grader.errors import UsageError
from grader.files import digest

_CUT_TEXT = range(9_997, 10_001)  # the lengths in bytes of a string that was cut short


def legacy_path(course: Course, assignment: AssignmentConfig) -> Path | None:
    """Where a bank of format 1 would be for the course as it is now."""
    if assignment.files or any(task.in_place or task.manual for task in assignment.tasks):
        return None
    config = course.config
    others = (other.id for other in config.assignments if other.id != assignment.id)
    parts: list[bytes | str] = []
    for path in walk(course.reference, [*NEVER_RUN, *FEEDBACK, *others]):
        parts += [path.relative_to(course.reference).as_posix(), path.read_bytes().replace(b"\r\n", b"\n")]
    tasks = [(task.id, task.target, task.hidden, task.public) for task in assignment.tasks]
    settings = (config.seed, config.hidden_seed, config.cases_per_task, assignment.given, tasks)
    return course.bank_folder / f"{assignment.id}-{digest([json.encode(settings), digest(parts)])}.bank"


def refuse_placeholders(bank: Bank, path: Path) -> None:
    tasks = [
        id
        for id, task in bank.tasks.items()
        if any(any(_placeholders(case)) for check in task.checks for case in check.cases)
    ]
    if tasks:
        raise UsageError(
            f"{path} holds placeholders in place of the answers of {', '.join(tasks)}, so marks given "
            "with it may be wrong. Delete that file to draw the cases again, then regrade everyone."
        )


def _placeholders(case: StoredCase) -> Iterator[object]:
    if case.accepted is None:
        yield first_opaque(wire.decode(case.answer), in_objects=False)
        return
    for kind, *fields in wire.decode(case.accepted):
        value = fields[0] if fields else None
        if kind == "Fields":
            yield TEXT in fields[0] or fields[1] == "set"
        elif kind == "Exactly":
            is_cut = isinstance(value, str) and len(value.encode()) in _CUT_TEXT
            yield is_cut or (isinstance(value, dict) and KIND in value)
