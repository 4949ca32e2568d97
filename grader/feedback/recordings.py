"""The known mistakes' answers, once `release` has worked them all out for the kit. Grading reuses them."""

import contextlib
import functools
from pathlib import Path

from msgspec import MsgspecError, msgpack

from grader.course.bank.format import Bank, Expectation, StoredMistake
from grader.course.bank.store import folder_digest
from grader.course.code import CourseCode
from grader.feedback.catalogue import KnownMistake, is_diagnostic, variants
from grader.files import digest, write_whole
from grader.grading.suite import LoadedCheck, LoadedTask
from grader.software import software_digest


class Recorded:
    def __init__(self, stored: StoredMistake) -> None:
        self.id, self.explanation, self.stored = stored.id, stored.explanation, stored

    def expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        return self.stored.expectations[check.name][index]


@functools.cache
def known_mistakes(task: LoadedTask) -> list[KnownMistake]:
    stored = _read(task) if task.course.has_solutions else task.stored.mistakes
    return [*variants(task)] if stored is None else [*map(Recorded, stored)]


def record(task: LoadedTask) -> list[StoredMistake]:
    basis = _basis(task.code, task.bank)  # first, so that an edit made meanwhile outdates the recording
    if (stored := _read(task)) is None:
        checks = list(filter(is_diagnostic, task.checks))
        with task.code.blaming_the_author(f"In the mistakes of {task.id}."):
            stored = [_answers(mistake, checks) for mistake in variants(task)]
        write_whole(_path(task), msgpack.encode((basis, stored)))
    return stored


def _answers(mistake: KnownMistake, checks: list[LoadedCheck]) -> StoredMistake:
    expectations = {
        check.name: [mistake.expectation(check, index) for index in range(len(check.cases))]
        for check in checks
    }
    return StoredMistake(mistake.id, mistake.explanation, expectations)


def _read(task: LoadedTask) -> list[StoredMistake] | None:
    with contextlib.suppress(FileNotFoundError, MsgspecError):
        content = _path(task).read_bytes()
        basis, stored = msgpack.decode(content, type=tuple[str, list[StoredMistake]])
        return stored if basis == _basis(task.code, task.bank) else None
    return None


def _path(task: LoadedTask) -> Path:
    return task.course.bank_folder / "mistakes" / task.assignment.id / task.id


@functools.cache
def _basis(code: CourseCode, bank: Bank) -> str:
    sources = folder_digest(code.course, code.assignment)
    # A bank that is drawn again may hold other cases under the same name.
    return digest([msgpack.encode(bank), sources, software_digest()])
