"""From an assignment's tests to stored checks. Each test is run on the solution just as on a submission."""

import ast
import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import pytest
from msgspec.structs import replace

from grader.course.bank.format import Bank, StoredCase, StoredCheck, StoredTest
from grader.course.bank.sources import files_digest, listed_data
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.errors import UsageError
from grader.files import digest
from grader.pytests import cases, dummies, guides, properties
from grader.pytests.excerpts import Excerpts
from grader.pytests.loading import Test, open_session, shared_source, tests_of
from grader.pytests.script import Script
from grader.pytests.trial import DISCARDED, PASSED, Attempt, Trial, id_of, own_seconds
from grader.sandbox.channel import Budget
from grader.sandbox.launcher import open_launcher, settings_for
from grader.sandbox.runner import Runner

_AMPLE = 1e6  # seconds


class Recorded(NamedTuple):
    """Of one task."""

    checks: list[StoredCheck]
    guides: list[StoredCheck]


def record_tests(code: CourseCode, bank: Bank, kept: Bank | None) -> dict[str, Recorded]:
    """By task. It adds to the bank what all the tests need."""
    course, assignment = code.course, code.assignment
    solution = course.solution(assignment)
    bank.shared = shared_source(solution, assignment)
    bank.probes += guides.SOURCE
    with (
        open_launcher(settings_for(course, confine=False)) as launcher,
        Runner(launcher, course.config, assignment, {assignment.module_file: solution.encode()}) as runner,
    ):
        runner.clock.seconds = _AMPLE
        recording = _Recording(code, bank, runner)
        tests = tests_of(recording.session, assignment)
        return {
            task.id: recording.task(task, [test for test in tests if test.task is task], kept)
            for task in assignment.tasks
            if not task.manual
        }


class _Recording:
    def __init__(self, code: CourseCode, bank: Bank, runner: Runner) -> None:
        self.code, self.bank, self.runner = code, bank, runner
        self.session = open_session(code, bank.shared)

    def trial(self, **options: Any) -> Trial:
        # Half the time that a student's run gets, so that a slower machine fails nobody.
        return Trial(
            self.session,
            self.runner,
            self.runner.limits.call_seconds,
            Budget(_AMPLE),
            patience=0.5,
            **options,
        )

    def task(self, task: TaskConfig, tests: list[Test], kept: Bank | None) -> Recorded:
        recorded, answers = Recorded([], []), []
        is_own, effortless = self.is_own(task), set()  # a test that only wants an exception shows no work
        old = kept.tasks[task.id].checks if kept and task.id in kept.tasks else []
        for test in tests:
            code = self.digest_of(test)
            parts = {
                each.hidden: each.cases for each in old if each.name == test.name and each.code_digest == code
            }
            parts = parts or self.parts(test, code)
            links: list[dummies.Recorder] = []
            attempts = {hidden: self.passing(test, part, links) for hidden, part in parts.items()}
            attempts = {hidden: part for hidden, part in attempts.items() if part}
            answers += [link.answers for link in links[:1]]
            given = [answer for link in links for place, answer in link.answers.items() if is_own(place)]
            if all(isinstance(answer, Exception) for answer in given) and given:
                effortless.add(test.name)
            stored = StoredTest(
                names=sorted(set().union(*(link.asked for link in links))),
                object_places=sorted(set().union(*(link.seen_places for link in links))),
                changes_inputs=any(
                    each.changed_inputs for part in attempts.values() for each in part.values()
                ),
            )
            for hidden, part in attempts.items():
                check = StoredCheck(
                    name=test.name,
                    rule=_rule(test),
                    probe=None,
                    cases=list(part),
                    weight=float(bool(stored.names)),
                    hidden=hidden,
                    has_twin=len(attempts) == 2,
                    code_digest=code,
                    test=replace(stored, constants=[]),
                )
                recorded.checks.append(check)
                if not hidden and (calls := guides.guide_cases(list(part.values()), self.runner)):
                    recorded.guides.append(
                        StoredCheck(
                            name=test.name, rule=check.rule, probe=guides.PROBE, cases=calls, weight=0
                        )
                    )
        if recorded.checks and not any(check.weight for check in recorded.checks):
            raise UsageError(
                f"{tests[0].place} never uses the student's code, nor does another test of {task.id}. "
                f"A test gets that with `from {self.code.assignment.id} import ...`."
            )
        for number, constant in enumerate(dummies.constants(answers, is_own)):
            for check in recorded.checks:
                if check.test and (
                    not check.weight or check.name in effortless or self.is_passed_by(constant, check)
                ):
                    check.test.constants.append(number)
                    check.weak = True
        return recorded

    def digest_of(self, test: Test) -> str:
        course, excerpts = self.code.course, Excerpts(self.session, test.items)
        data = files_digest(course, [*excerpts.data_files(), *listed_data(course, self.code.assignment)])
        sources = sorted(ast.unparse(ast.parse(text)) for text in excerpts.sources().values())
        return digest([*sources, self.bank.shared, data])[:12]

    def parts(self, test: Test, code: str) -> dict[bool, list[StoredCase]]:
        config = self.code.course.config
        kinds = [test.is_hidden] if test.is_hidden or test.name in test.task.public else [False, True]
        seeds = {
            hidden: f"{config.hidden_seed if hidden else config.seed}/{self.code.assignment.id}"
            for hidden in kinds
        }
        parts: dict[bool, list[StoredCase]] = {}
        for item in test.items:
            found = cases.drawn(self.trial(), item, code, seeds) if properties.is_property(item) else {}
            for hidden, part in (found or {test.is_hidden: [cases.stored(item, code)]}).items():
                parts.setdefault(hidden, []).extend(part)
        return dict(sorted(parts.items()))

    def passing(
        self, test: Test, part: list[StoredCase], links: list[dummies.Recorder]
    ) -> dict[StoredCase, Attempt]:
        """Without the cases that are skipped, or that fail as they are marked to."""

        def make_link(*args: Any) -> dummies.Recorder:
            links.append(dummies.Recorder(*args))
            return links[-1]

        passed = {}
        while part:
            attempts = self.trial(make_link=make_link).run([case.arguments for case in part])
            for case, attempt in zip(part, attempts, strict=False):
                item = self.session.items[id_of(case.arguments)]
                if attempt.answer == PASSED:
                    passed[case] = attempt
                elif not (
                    attempt.was_skipped or attempt.answer == DISCARDED or item.get_closest_marker("xfail")
                ):
                    raise UsageError(self.complaint(item, attempt))
            part = part[len(attempts) :]
        return passed

    def complaint(self, item: pytest.Function, attempt: Attempt) -> str:
        why = f"{attempt.sentence}\n{attempt.detail}"
        if fault := attempt.fault:
            why = "".join(f"Line {frame.line} of the solution: " for frame in fault.frames[-1:])
            why += f"{fault.type}: {fault.message}"
            if fault.kind == "timeout":
                seconds = self.runner.limits.call_seconds
                why = (
                    f"It takes too long. A call may take {seconds:g} s, and the test's own code "
                    f"{own_seconds(seconds) / 2:g} s. Raise `call_seconds`."
                )
        calls = Script(attempt.transcript, self.code.assignment.id).text[:1500] if attempt.transcript else ""
        advice = (
            "If it passes under plain pytest, see docs/pytest.md for what cannot reach the student's process."
        )
        start = f"{item.path}: the solution fails {item.nodeid.partition('::')[2]}. {why}"
        return "\n\n".join(filter(None, [start, calls, advice]))

    def is_own(self, task: TaskConfig) -> Callable[[str], bool]:
        """Whether the task's code answers at a place. A class has those methods that are not tasks."""
        others = {other.function for other in self.code.assignment.tasks if other is not task}
        is_class = isinstance(getattr(self.code.solution, task.target, None), type)
        return lambda place: (
            (name := place.rstrip("()")) == task.function or (is_class and name not in others)
        )

    def is_passed_by(self, constant: dummies.Answers, check: StoredCheck) -> bool:
        uses: list[str] = []
        trial = self.trial(make_link=functools.partial(dummies.Dummy, constant, uses))
        arguments = [case.arguments for case in check.cases]
        for some in filter(None, (arguments[-1:], arguments[:-1])):  # the largest most often settles it
            if any(attempt.answer != PASSED for attempt in trial.run(some)):
                if self.session.is_spoilt:
                    self.session = open_session(self.code, self.bank.shared)
                return False
        return bool(uses)


def _rule(test: Test) -> str:
    text = (inspect.getdoc(test.items[0].function) or "").partition("\n\n")[0]
    return re.sub(r"\s+", " ", text) or f"The test `{test.name}` passes."
