"""The known mistakes' answers, once `release` has worked them all out for the kit. Grading reuses them."""

import contextlib
import functools
from pathlib import Path

from msgspec import MsgspecError, msgpack

from grader.bank.model import Expectation, StoredCheck, StoredMistake
from grader.bank.store import folder_digest
from grader.feedback.catalogue import KnownMistake, is_diagnostic, variants
from grader.files import digest, write_whole
from grader.judge.examiner import Examiner
from grader.software import software_digest


class Recorded:
    def __init__(self, stored: StoredMistake) -> None:
        self.id, self.explanation, self.stored = stored.id, stored.explanation, stored

    def expectation(self, check: StoredCheck, index: int) -> Expectation | None:
        return self.stored.expectations[check.name][index]


@functools.cache
def known_mistakes(examiner: Examiner, task: str) -> list[KnownMistake]:
    stored = examiner.bank.tasks[task].mistakes if examiner.course.is_kit else _read(examiner, task)
    return [*variants(examiner, task)] if stored is None else [*map(Recorded, stored)]


def record(examiner: Examiner, task: str) -> list[StoredMistake]:
    basis = _basis(examiner)  # first, so that an edit made meanwhile outdates the recording
    if (stored := _read(examiner, task)) is None:
        checks = list(filter(is_diagnostic, examiner.bank.tasks[task].checks))
        with examiner.code.blaming_the_author(f"In the mistakes of {task}."):
            stored = [_answers(mistake, checks) for mistake in variants(examiner, task)]
        write_whole(_path(examiner, task), msgpack.encode((basis, stored)))
    return stored


def _answers(mistake: KnownMistake, checks: list[StoredCheck]) -> StoredMistake:
    expectations = {
        check.name: [mistake.expectation(check, index) for index in range(len(check.cases))]
        for check in checks
    }
    return StoredMistake(mistake.id, mistake.explanation, expectations)


def _read(examiner: Examiner, task: str) -> list[StoredMistake] | None:
    with contextlib.suppress(FileNotFoundError, MsgspecError):
        content = _path(examiner, task).read_bytes()
        basis, stored = msgpack.decode(content, type=tuple[str, list[StoredMistake]])
        return stored if basis == _basis(examiner) else None
    return None


def _path(examiner: Examiner, task: str) -> Path:
    return examiner.course.bank_folder / "mistakes" / examiner.assignment.id / task


@functools.cache
def _basis(examiner: Examiner) -> str:
    sources = folder_digest(examiner.course, examiner.assignment)
    # A bank that is drawn again may hold other cases under the same name.
    return digest([msgpack.encode(examiner.bank), sources, software_digest()])
