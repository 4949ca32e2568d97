"""A kit's public checks as pytest runs them: in its own process, where a debugger can follow."""

import contextlib
import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import pytest

from grader.authoring.checks import Check
from grader.course.bank.format import UNCHANGED, StoredCase
from grader.course.bank.store import open_banks
from grader.course.location import open_course
from grader.data import wire
from grader.feedback.evidence import change_of, failure_of
from grader.feedback.snippets import reproduction
from grader.grading.points import UNCHANGED_RULE
from grader.grading.runs import Miss
from grader.grading.suite import LoadedCheck, Suite, Verdict
from grader.kit.check.debugging import import_work, in_students_code, is_students, last_return
from grader.kit.check.in_process import InProcessRunner
from grader.loader.forbidden import Ban
from grader.report.outline import outline
from grader.report.task_text import feedback
from grader.result import AssignmentResult, CheckResult, Failure, Result, TaskResult
from grader.sandbox.messages import Outcome

LIVE_CASES = 25  # drawn for each law, after its stored ones
__tracebackhide__ = True


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A kit loads this module as a plugin, to take the assignments in the order of the course."""

    def position(item: pytest.Item) -> float:
        checks = getattr(getattr(item, "module", None), "checks", None)
        return checks.position if isinstance(checks, PublicChecks) else math.inf

    items.sort(key=position)


class PublicChecks:
    """Those of one assignment, for a test file in the kit's tests folder."""

    def __init__(self, test_file: str, assignment: str) -> None:
        course = open_course(Path(test_file).parents[1], [assignment])
        self.suite = Suite(course, course.assignments[0], open_banks(course)[assignment])
        self.position = [each.id for each in course.config.assignments].index(self.suite.assignment.id)
        self.runners: dict[str, InProcessRunner] = {}

    def of(self, task: str) -> list[str]:
        names = [check.name for check in self.stored(task)]
        return [*names, UNCHANGED] if names and self.suite.bank.tasks[task].has_mutable_arguments else names

    def stored(self, task: str) -> list[LoadedCheck]:
        return [check for check in self.suite.tasks[task].checks if not check.hidden]

    def run(self, task: str, name: str) -> None:
        """A failure's traceback ends in the student's code, since that is where `--pdb` stops."""
        root = self.suite.course.root
        rules = self.suite.course.config.rules(self.suite.assignment)
        try:
            with contextlib.chdir(root), Ban(rules.forbidden_imports, lambda file: is_students(file, root)):
                if name == UNCHANGED:
                    self.require_unchanged(task)
                else:
                    self.require_right(next(c for c in self.stored(task) if c.name == name))
        except Exception as error:
            failure = in_students_code(error, root)
        else:
            return
        raise failure

    def require_right(self, check: LoadedCheck) -> None:
        for case in check.cases:
            self.require_right_on(check, case)
        law = check.declared
        if not (law and law.is_drawn):
            return
        drawn = self.counterexample(check, law)
        if drawn:
            self.require_right_on(check, drawn)
            pytest.fail("A case failed, then passed. Is something kept from one call to the next?", False)

    def require_right_on(self, check: LoadedCheck, case: StoredCase) -> None:
        try:
            outcome = self.put(check, case)
        except Exception as error:
            error.add_note(f"\nRule: {check.rule}")
            if not check.test:
                error.add_note(f"\n{reproduction(check, case)}")
            raise
        if check.verdict(case, outcome) is Verdict.WRONG:
            self.fail(check, case, check.rule, failure_of(Miss(check, case, outcome)))

    def counterexample(self, check: LoadedCheck, law: Check) -> StoredCase | None:
        """The smallest new case that Hypothesis finds to break the law."""
        from hypothesis import HealthCheck, find, settings
        from hypothesis.errors import NoSuchExample

        def stored(example: Any) -> StoredCase:
            return StoredCase(wire.encode_case(example), b"", None)

        def breaks_law(example: Any) -> bool:
            case = stored(example)
            if law.options.legal and not law.options.legal(wire.decode_case(case.arguments)):
                return False
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    outcome = self.put(check, case)
            except Exception:
                return True
            return check.verdict(case, outcome) is Verdict.WRONG

        options = settings(
            max_examples=LIVE_CASES, database=None, deadline=None, suppress_health_check=list(HealthCheck)
        )
        try:
            return stored(find(law.cases, breaks_law, settings=options))  # type: ignore[arg-type]
        except NoSuchExample:
            return None

    def require_unchanged(self, task: str) -> None:
        for check, case, outcome in self.answered(task):
            if outcome.changed:
                self.fail(check, case, UNCHANGED_RULE, change_of(Miss(check, case, outcome)))

    def answered(self, task: str) -> Iterator[tuple[LoadedCheck, StoredCase, Outcome]]:
        """The cases that raise are other checks' to report, unless all do."""
        cases = [(check, case) for check in self.stored(task) if not check.test for case in check.cases]
        errors = []
        for check, case in cases:
            try:
                yield check, case, self.put(check, case)
            except Exception as error:
                errors.append(error)
        if errors and len(errors) == len(cases):
            raise errors[0]

    def runner(self, task: str) -> InProcessRunner:
        """With a fresh import for each task, as grading gives a task that fails."""
        if task not in self.runners:
            module = import_work(self.suite)
            self.runners[task] = InProcessRunner(self.suite, module, vars(module))
        return self.runners[task]

    def put(self, check: LoadedCheck, case: StoredCase) -> Outcome:
        runner = self.runner(check.task.id)
        if check.test:
            return self.suite.tests.debug(check, lambda probe: runner.put(probe, case.arguments))
        return runner.put(check.call, case.arguments)

    def fail(self, check: LoadedCheck, case: StoredCase, rule: str, failure: Failure) -> NoReturn:
        id, task = self.suite.assignment.id, check.task.id
        place = last_return(lambda: self.put(check, case), check.task.config, self.suite.course.root)
        failed = CheckResult(id="", rule=rule, status="failed", failure=failure)
        assignment = AssignmentResult(id=id, tasks=[TaskResult(id=task, status="failed", checks=[failed])])
        (shown,) = outline(Result(student="", assignments=[assignment])).tasks
        advice = f"`grader check --task {id}.{task}` may name the mistake."
        raise AssertionError("\n".join([*feedback(shown), "", advice])).with_traceback(place)
