"""The known mistakes' answers, once `release` or `audit` has worked them all out. Grading reuses them."""

import contextlib
import functools
from pathlib import Path

from msgspec import MsgspecError, msgpack

from grader.course.bank.format import Expectation, StoredMistake
from grader.course.bank.store import folder_digest
from grader.course.known_mistakes import known_in
from grader.feedback.catalogue import Variant, is_diagnostic, variants
from grader.files import digest, write_whole
from grader.grading.suite import LoadedCheck, LoadedTask
from grader.software import software_digest

Answers = dict[str, list[Expectation | None]]  # by check


class Recorded:
    is_broken = False

    def __init__(self, stored: StoredMistake) -> None:
        self.id, self.explanation, self.stored = stored.id, stored.explanation, stored

    def expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        return self.stored.expectations[check.name][index]


KnownMistake = Variant | Recorded


@functools.cache
def known_mistakes(task: LoadedTask) -> list[KnownMistake]:
    if not task.course.has_solutions:
        return [*map(Recorded, task.stored.mistakes)]
    recorded = _read(task)
    return [
        Recorded(StoredMistake(each.id, each.explanation, recorded[key])) if key in recorded else each
        for key, each in _by_key(task).items()
    ]


def broken_mistakes(task: LoadedTask) -> list[str]:
    """For staff: the entries that a diagnosis of this task has had to do without, so far."""
    if not task.course.has_solutions:
        return []
    known = known_in(task.code)
    own = (text for (id, name), text in known.broken.items() if id == task.id and "." not in name)
    return [*known.unreadable, *own]


def record(task: LoadedTask) -> list[StoredMistake]:
    """Works out only what is new or changed. Broken entries are left out."""
    basis, before, checks = _basis(task), _read(task), list(filter(is_diagnostic, task.checks))
    recorded, stored = {}, []
    for key, mistake in _by_key(task).items():
        answers = before.get(key) or {
            check.name: [mistake.expectation(check, index) for index in range(len(check.cases))]
            for check in checks
        }
        if not mistake.is_broken:
            recorded[key] = answers
            stored.append(StoredMistake(mistake.id, mistake.explanation, answers))
    if recorded.keys() != before.keys():
        write_whole(_path(task), msgpack.encode((basis, recorded)))
    return stored


def _by_key(task: LoadedTask) -> dict[str, Variant]:
    """A key covers a mistake's code and not its hint, so that rewording one recomputes nothing."""
    return {digest([each.id, program]): each for each in variants(task) if (program := each.program)}


def _read(task: LoadedTask) -> dict[str, Answers]:
    with contextlib.suppress(FileNotFoundError, MsgspecError):
        basis, recorded = msgpack.decode(_path(task).read_bytes(), type=tuple[str, dict[str, Answers]])
        return recorded if basis == _basis(task) else {}
    return {}


def _path(task: LoadedTask) -> Path:
    return task.course.bank_folder / "mistakes" / task.assignment.id / task.id


@functools.cache
def _basis(task: LoadedTask) -> str:
    """The public cases, and the course's code that puts them and reads the answers."""
    cases = [(check.name, check.probe, check.cases) for check in task.checks if is_diagnostic(check)]
    sources = folder_digest(task.course, task.assignment, ignoring={"mistakes", "mistakes.py"})
    return digest([msgpack.encode(cases), sources, software_digest()])
