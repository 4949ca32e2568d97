"""The known mistakes' answers, once `release` or `audit` has worked them all out. Grading reuses them."""

import contextlib
import functools
from pathlib import Path

from msgspec import MsgspecError, msgpack

from grader.course.bank.format import Expectation, StoredMistake
from grader.course.known_mistakes import known_in
from grader.feedback.catalogue import Variant, is_diagnostic, variants
from grader.files import digest, write_whole
from grader.grading.suite import LoadedCheck, LoadedTask
from grader.software import software_digest

Answers = dict[str, list[Expectation | None]]  # by the key of a check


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
    return list(_by_key(task, _read(task)).values())


def broken_mistakes(task: LoadedTask) -> list[str]:
    """For staff: the entries that a diagnosis of this task has had to do without, so far."""
    if not task.course.has_solutions:
        return []
    known = known_in(task.code)
    own = (text for (id, name), text in known.broken.items() if id == task.id and "." not in name)
    return [*known.unreadable, *own]


def record(task: LoadedTask) -> list[StoredMistake]:
    """Works out only what is new or changed. Broken entries are left out."""
    before, checks = _read(task), _checks(task)
    recorded, stored = {}, []
    for key, mistake in _by_key(task, before).items():
        answers = {
            check.name: [mistake.expectation(check, index) for index in range(len(check.cases))]
            for check in checks.values()
        }
        if not mistake.is_broken:
            recorded[key] = {each: answers[check.name] for each, check in checks.items()}
            stored.append(StoredMistake(mistake.id, mistake.explanation, answers))
    if recorded != before:
        write_whole(_path(task), msgpack.encode(recorded))
    return stored


def _by_key(task: LoadedTask, recorded: dict[str, Answers]) -> dict[str, Variant]:
    """A key covers a mistake's code and not its hint, so that rewording one recomputes nothing."""
    mistakes = {digest([each.id, program]): each for each in variants(task) if (program := each.program)}
    for key, mistake in mistakes.items():
        for each, check in _checks(task).items():
            mistake.known[check.name] = dict(enumerate(recorded.get(key, {}).get(each, [])))
    return mistakes


def _read(task: LoadedTask) -> dict[str, Answers]:
    with contextlib.suppress(FileNotFoundError, MsgspecError):
        return msgpack.decode(_path(task).read_bytes(), type=dict[str, Answers])
    return {}


def _path(task: LoadedTask) -> Path:
    return task.course.bank_folder / "mistakes" / task.assignment.id / task.id


@functools.cache
def _checks(task: LoadedTask) -> dict[str, LoadedCheck]:
    """A key covers a check's cases, and the code that puts them and reads the answers."""
    checks, shared = filter(is_diagnostic, task.checks), [software_digest(), *task.assignment.given]
    return {digest([c.name, task.stored.digest_of(c), c.like_digest, *shared]): c for c in checks}
