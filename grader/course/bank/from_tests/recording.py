"""From an assignment's tests to stored checks. Each test is run on the solution both ways, to choose one."""

import inspect
import operator
import re
from typing import NamedTuple

from msgspec.structs import replace

from grader.course.bank.format import Bank, StoredCase, StoredCheck, StoredTask, StoredTest
from grader.course.bank.from_tests import MARKED_INSIDE, choice, dummies, guides
from grader.course.bank.from_tests.collecting import (
    CollectedTest,
    Halves,
    cases_of,
    collect_tests,
    place_of,
)
from grader.course.bank.from_tests.solution_run import SolutionRun
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.course.pytest_files import prepared_tests
from grader.data import wire
from grader.errors import UsageError
from grader.pytests import DISCARDED, PASSED, nodeid_of
from grader.pytests.inside_client import run_inside
from grader.pytests.outcomes import PytestOutcome, Questions, own_seconds
from grader.pytests.outside import run_outside
from grader.pytests.prepared import PreparedTests
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner

_MAX_EXAMPLE = 1500  # characters that a complaint quotes


class Recorded(NamedTuple):
    """Of one task."""

    checks: list[StoredCheck]
    guides: list[StoredCheck]


def recorded_tests(
    code: CourseCode, bank: Bank, solution: Runner, kept: Bank | None, *, with_answers: bool
) -> dict[str, Recorded]:
    """By task. `kept` is an earlier bank of the same code, whose cases are to stay."""
    bank.probes += guides.SOURCE
    collected = collect_tests(code)
    if kept and with_answers and all(map(_has_both_ways, kept.tasks.values())):
        return {
            id: _reworded(task, [t for t in collected if t.task.id == id]) for id, task in kept.tasks.items()
        }
    public = [test.first.nodeid for test in collected if not test.is_hidden]
    recording = _Recording(code, bank, solution, prepared_tests(code.course, code.assignment, public))
    recorded = {}
    for task in code.assignment.tasks:
        tests = [test for test in collected if test.task is task]
        if tests and not task.manual:
            old_checks = kept.tasks[task.id].checks if kept and task.id in kept.tasks else []
            recorded[task.id] = recording.task(task, tests, old_checks)
    return recorded


def _reworded(task: StoredTask, tests: list[CollectedTest]) -> Recorded:
    rules = {test.name: _rule(test) for test in tests}
    checks = [replace(check, rule=rules[check.name]) for check in task.checks if check.test]
    return Recorded(checks, [replace(guide, rule=rules[guide.name]) for guide in task.guides])


def _has_both_ways(task: StoredTask) -> bool:
    """Unlike one from before tests could run inside."""
    return all("number" in wire.decode_case(check.cases[0].arguments) for check in task.checks if check.test)


class _Recording:
    def __init__(self, code: CourseCode, bank: Bank, solution: Runner, prepared: PreparedTests) -> None:
        self.code, self.bank, self.solution, self.prepared = code, bank, solution, prepared
        targets = [task.target for task in code.assignment.tasks if not task.manual]
        self.functions = {target: _functions_of(code, target) for target in targets}
        self.watched = [name for names in self.functions.values() for name in names]

    def task(self, task: TaskConfig, tests: list[CollectedTest], old_checks: list[StoredCheck]) -> Recorded:
        runs = []
        for test in tests:
            run = SolutionRun(test, self.prepared.of(test.first.nodeid))
            kept = {check.hidden: check.cases for check in old_checks if check.name == test.name}
            self.run_both_ways(run, kept or cases_of(self.code, test, run.prepared))
            if run.halves:
                runs.append(run)
        if runs and not any(map(self.uses_student, runs)):
            raise UsageError(
                f"{place_of(tests[0].first)} never uses the student's code, nor does another test of "
                f"{task.id}. A test gets that by importing {self.code.assignment.module_of(task)}."
            )
        choice.try_variants(self.code, task, self.solution, runs)
        checks = [check for run in runs for check in self.checks(run)]
        if any(run.test.points is None for run in runs):  # or else the author's own scheme holds
            dummies.note_constants(self.code, task, runs, checks)
        return Recorded(checks, [guide for run in runs for guide in self.guides(run)])

    def run_both_ways(self, run: SolutionRun, halves: Halves) -> None:
        measured = self.solution.with_files(self.solution.files)
        measured.measures = True
        for hidden, cases in halves.items():
            outcomes = run_inside(run.prepared, measured, self.questions(cases, self.watched))
            left_out = []
            for case, outcome in zip(cases, outcomes, strict=False):  # the outcomes stop at a crash
                if _is_left_out(run.test, case, outcome):
                    left_out.append(case)
                else:
                    self.bank.needs.note(outcome.seconds)
                    run.inside.append(outcome)
            if len(left_out) < len(cases):
                run.halves[hidden] = [case for case in cases if case not in left_out]
        for hidden, cases in run.halves.items():  # even if it goes inside, as its calls lead the feedback
            run.outside[hidden] = run_outside(run.prepared, self.solution, self.questions(cases, []))
        if run.test.first.get_closest_marker("inside"):
            run.reason = MARKED_INSIDE
        else:
            run.reason = choice.obstacle_on_solution(run.prepared, run.all_outside)
        # It need pass only where it is to run. Inside, it may lack a file whose name it computes.
        for arguments, outcome in zip(run.cases, run.inside if run.reason else run.all_outside, strict=False):
            if outcome.answer != PASSED:
                raise UsageError(self.complaint(run, arguments, outcome))

    def questions(self, cases: list[StoredCase], watched: list[str]) -> Questions:
        limits = self.solution.limits
        arguments = [case.arguments for case in cases]
        return Questions(arguments, limits.call_seconds, Budget(limits.task_seconds), watched=watched)

    def complaint(self, run: SolutionRun, case: bytes, outcome: PytestOutcome) -> str:
        fault = outcome.fault
        if choice.has_timed_out(outcome):
            seconds = self.solution.limits.call_seconds
            allowed = own_seconds(seconds) if run.reason else seconds
            why = f"It takes more than {allowed:g} s. Raise `call_seconds` and `task_seconds`."
        elif fault:
            place = "".join(f"Line {frame.line} of {frame.file}: " for frame in fault.frames[-1:])
            why = f"{place}{fault.type}: {fault.message}"
        else:
            why = f"{outcome.sentence}\n{outcome.detail}"
        example = wire.decode_case(case).get("example")
        if example:
            why += f"\nIts example was {str(example)[:_MAX_EXAMPLE]}."
        if outcome.detail.startswith("FileNotFoundError"):
            why += (
                "\nBeside the student's code, a test has only those files whose whole names are in its code."
            )
        return f"{run.test.first.path}: the solution fails {nodeid_of(case).partition('::')[2]}. {why}"

    def uses_student(self, run: SolutionRun) -> bool:
        return run.test.points is not None or self.prepared.files.uses_student(run.prepared.needed)

    def checks(self, run: SolutionRun) -> list[StoredCheck]:
        stored = StoredTest(
            names=self.names_used(run),
            object_places=run.object_places,
            changes_inputs=any(outcome.changed_inputs for outcome in run.all_outside),
            inside=run.reason,
        )
        return [
            StoredCheck(
                name=run.test.name,
                rule=_rule(run.test),
                probe=None,
                cases=cases,
                weight=float(self.uses_student(run)),
                points=run.test.points,
                hidden=hidden,
                is_half=len(run.halves) == 2,
                test=replace(stored, constants=[]),
            )
            for hidden, cases in run.halves.items()
        ]

    def guides(self, run: SolutionRun) -> list[StoredCheck]:
        name, rule, found = run.test.name, _rule(run.test), []
        for hidden, outcomes in run.outside.items():
            cases = guides.guide_cases(outcomes, self.solution)
            if cases:
                found.append(
                    StoredCheck(
                        name=name, rule=rule, probe=guides.PROBE, cases=cases, weight=0, hidden=hidden
                    )
                )
        return found

    def names_used(self, run: SolutionRun) -> list[str]:
        """Those in the targets that it imports, or that ran during it."""
        words = run.prepared.words
        imported = {name.rpartition(".")[2] for each in run.prepared.needed for name in each.imports}
        called = {target for outcome in run.inside for target in outcome.called}
        used = set()
        for target, functions in self.functions.items():
            if functions:
                is_used = target in imported or not called.isdisjoint(functions)
            else:  # the sandbox cannot see the use of a variable, so any mention of one counts
                is_used = words.issuperset(target.split("."))
            if is_used:
                used.update(target.split("."))
        return sorted(used)


def _functions_of(code: CourseCode, target: str) -> list[str]:
    """The task's function or method, or those of its class. A variable has none."""
    found = inspect.unwrap(operator.attrgetter(target)(code.solution))
    if isinstance(found, type):
        return [f"{target}.{name}" for name, member in vars(found).items() if inspect.isfunction(member)]
    return [target] if hasattr(found, "__code__") else []


def _is_left_out(test: CollectedTest, case: StoredCase, outcome: PytestOutcome) -> bool:
    """Whether the solution skips it, or fails it as it is marked to."""
    if outcome.answer == PASSED or (outcome.fault and outcome.fault.is_fatal):
        return False
    items = [item for item in test.items.values() if item.nodeid == nodeid_of(case.arguments)]
    is_expected = any(item.get_closest_marker("xfail") for item in items)
    return is_expected or outcome.was_skipped or outcome.answer == DISCARDED


def _rule(test: CollectedTest) -> str:
    text = (inspect.getdoc(test.first.function) or "").partition("\n\n")[0]
    return re.sub(r"\s+", " ", text) or f"`{test.name}`"
