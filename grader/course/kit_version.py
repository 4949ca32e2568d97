"""The version of an assignment's public checks. A comment in the student's file carries it to grading."""

import functools
import re

from grader.course.bank.format import Bank
from grader.files import digest
from grader.result import Note

_STAMP = re.compile(rb"^# Kit version: ([0-9a-f]{8})\b", re.MULTILINE)


@functools.lru_cache(maxsize=64)
def kit_version(bank: Bank) -> str:
    """The same for a kit's bank as for the instructor's, and free of all that is hidden."""
    parts: list[str | bytes] = []
    for id, task in bank.tasks.items():
        cases = [case for check in task.checks if not check.hidden for case in check.cases]
        for case in cases:
            parts += [id, case.arguments, case.accepted or b""]
    return digest(parts)[:8]


def stamp(bank: Bank) -> str:
    return f"# Kit version: {kit_version(bank)}\n"


def version_notes(bank: Bank, file: str, content: bytes) -> list[Note]:
    found = _STAMP.search(content)
    if not found or found[1].decode() == kit_version(bank):
        return []
    text = (
        f"This file came with version {found[1].decode()} of the kit, and these checks are version "
        f"{kit_version(bank)}. Make sure that you have the newest kit and handout, then copy the "
        "`# Kit version` line from its starter file."
    )
    return [Note(text, file)]
