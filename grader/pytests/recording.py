"""From an assignment's tests to stored checks. Each test is run on the solution both ways, to choose one."""

import inspect
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from grader.course.bank.format import Bank, StoredCase, StoredCheck, StoredTask, StoredTest
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.data import wire
from grader.errors import UsageError
from grader.pytests import DISCARDED, MARKED_INSIDE, PASSED, cases, choice, guides, nodeid_of, private_calls
from grader.pytests.dummies import Answers, Dummies
from grader.pytests.loading import CollectedTest, beside_solution, collect_tests, place_of
from grader.pytests.ways import PreparedTest, PreparedTests, PytestOutcome, Questions, own_seconds, quietly
from grader.sandbox.channel import Budget
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.runner import Runner

# For a test with a constant in the solution's place, which may never end.
_LEAST_SECONDS, _TIME_MARGIN = 1, 10
Parts = dict[bool, list[StoredCase]]  # the cases of one test, by whether they are hidden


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
    recording = _Recording(code, bank, solution, PreparedTests(code.course, code.assignment, public))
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


@dataclass
class _Run:
    """What one test did on the solution."""

    test: CollectedTest
    prepared: PreparedTest
    parts: Parts = field(default_factory=dict)  # without the cases that it skips, or fails as marked
    inside: list[PytestOutcome] = field(default_factory=list)
    outside: dict[bool, list[PytestOutcome]] = field(default_factory=dict)
    reason: str = ""  # to run inside
    must_stay_outside: bool = False

    @property
    def cases(self) -> list[bytes]:
        return [case.arguments for part in self.parts.values() for case in part]

    @property
    def all_outside(self) -> list[PytestOutcome]:
        return [outcome for part in self.outside.values() for outcome in part]

    @property
    def object_places(self) -> list[str]:
        outcomes = self.inside + self.all_outside
        return sorted({place for outcome in outcomes for place in outcome.object_places})

    @property
    def seconds(self) -> float:
        return max(outcome.seconds for outcome in self.inside)


class _Recording:
    def __init__(self, code: CourseCode, bank: Bank, solution: Runner, prepared: PreparedTests) -> None:
        self.code, self.bank, self.solution, self.prepared = code, bank, solution, prepared
        targets = [task.target for task in code.assignment.tasks if not task.manual]
        self.functions = {target: _functions_of(code, target) for target in targets}
        self.watched = [name for names in self.functions.values() for name in names]

    def task(self, task: TaskConfig, tests: list[CollectedTest], old_checks: list[StoredCheck]) -> Recorded:
        runs = []
        for test in tests:
            run = _Run(test, self.prepared.of(test.first.nodeid))
            kept = {check.hidden: check.cases for check in old_checks if check.name == test.name}
            self.run_both_ways(run, kept or self.parts(run))
            if run.parts:
                runs.append(run)
        if runs and not any(map(self.uses_student, runs)):
            raise UsageError(
                f"{place_of(tests[0].first)} never uses the student's code, nor does another test of "
                f"{task.id}. A test gets that by importing {self.code.assignment.module_of(task)}."
            )
        self.try_variants(task, runs)
        checks = [check for run in runs for check in self.checks(run)]
        self.try_constants(task, runs, checks)
        return Recorded(checks, [guide for run in runs for guide in self.guides_of(run)])

    def guides_of(self, run: _Run) -> Iterator[StoredCheck]:
        name, rule = run.test.name, _rule(run.test)
        for hidden, outcomes in run.outside.items():
            if calls := guides.guide_cases(outcomes, self.solution):
                yield StoredCheck(
                    name=name, rule=rule, probe=guides.PROBE, cases=calls, weight=0, hidden=hidden
                )

    def uses_student(self, run: _Run) -> bool:
        return run.test.points is not None or self.prepared.files.uses_student(run.prepared.needed)

    def parts(self, run: _Run) -> Parts:
        config, test = self.code.course.config, run.test
        kinds = [test.is_hidden] if test.is_hidden or test.name in test.task.public else [False, True]
        seeds = {
            hidden: f"{config.hidden_seed if hidden else config.seed}/{self.code.assignment.id}"
            for hidden in kinds
        }
        parts: Parts = {}
        for number, item in test.items.items():
            found = {}
            if private_calls.is_property(item):
                with self.code.blaming_the_author(f"In {place_of(item)}."), quietly(self.code.folder):
                    found = cases.drawn(
                        beside_solution(self.code, run.prepared.compiled), item, number, seeds
                    )
            for hidden, part in (found or {test.is_hidden: [cases.stored(item, number)]}).items():
                parts.setdefault(hidden, []).extend(part)
        return dict(sorted(parts.items()))

    def questions(self, part: list[StoredCase], watched: list[str]) -> Questions:
        limits = self.solution.limits
        arguments = [case.arguments for case in part]
        return Questions(arguments, limits.call_seconds, Budget(limits.task_seconds), watched=watched)

    def run_both_ways(self, run: _Run, parts: Parts) -> None:
        failures = []
        for hidden, part in parts.items():
            with run.prepared.with_own_process(self.solution) as apart:
                apart.measures = True
                inside = run.prepared.inside(apart, self.questions(part, self.watched))
            left_out = []
            for case, outcome in zip(part, inside, strict=False):  # the outcomes stop at a crash
                if _is_left_out(run.test, case, outcome):
                    left_out.append(case)
                    continue
                self.bank.needs.note(outcome.seconds)
                run.inside.append(outcome)
                if outcome.answer != PASSED:
                    failures.append((case, outcome))
            if len(left_out) < len(part):
                run.parts[hidden] = [case for case in part if case not in left_out]
        for hidden, part in run.parts.items():  # even if it goes inside, as its calls lead the feedback
            run.outside[hidden] = run.prepared.outside(self.solution, self.questions(part, []))
        if run.test.first.get_closest_marker("inside"):
            run.reason = MARKED_INSIDE
        else:
            run.reason = choice.obstacle_on_solution(run.prepared, run.all_outside)
        # It may fail inside only for want of what the sandbox lacks, such as a file whose name it computes.
        if failures and run.reason:
            raise UsageError(self.complaint(run.test, *failures[0]))
        run.must_stay_outside = bool(failures)

    def complaint(self, test: CollectedTest, case: StoredCase, outcome: PytestOutcome) -> str:
        why = f"{outcome.sentence}\n{outcome.detail}"
        if fault := outcome.fault:
            why = "".join(f"Line {frame.line} of {frame.file}: " for frame in fault.frames[-1:])
            why += f"{fault.type}: {fault.message}"
            if fault.kind == "timeout":
                seconds = own_seconds(self.solution.limits.call_seconds)
                why = f"It takes more than {seconds:g} s. Raise `call_seconds` and `task_seconds`."
        if example := wire.decode_case(case.arguments).get("example"):
            why += f"\nIts example was {str(example)[:1500]}."
        if outcome.detail.startswith("FileNotFoundError"):
            why += (
                "\nBeside the student's code, a test has only those files whose whole names are in its code."
            )
        return f"{test.first.path}: the solution fails {nodeid_of(case.arguments).partition('::')[2]}. {why}"

    def try_variants(self, task: TaskConfig, runs: list[_Run]) -> None:
        """A test to which only numbers and texts cross cannot tell them from copies, so it needs none."""
        runs = [run for run in runs if not (run.reason or run.must_stay_outside)]
        runs = [run for run in runs if any(outcome.shared_values for outcome in run.all_outside)]
        if not runs:
            return
        seconds = sum(run.seconds for run in runs)
        for edit, runner in choice.variant_runners(self.code, task, self.solution, seconds):
            for run in runs:
                if run.reason:
                    continue
                if choice.differs_on(runner, run.prepared, run.cases, run.object_places, run.seconds):
                    run.reason = f"it would else misjudge a solution with the line `{edit}`"

    def checks(self, run: _Run) -> list[StoredCheck]:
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
                cases=part,
                weight=float(self.uses_student(run)),
                points=run.test.points,
                hidden=hidden,
                is_half=len(run.parts) == 2,
                test=replace(stored, constants=[]),
            )
            for hidden, part in run.parts.items()
        ]

    def names_used(self, run: _Run) -> list[str]:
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

    def try_constants(self, task: TaskConfig, runs: list[_Run], checks: list[StoredCheck]) -> None:
        """Note which constants pass each check. They pass any test that only wants an exception."""
        if all(run.test.points is not None for run in runs):
            return  # the author's own scheme holds
        dummies = Dummies(self.code, task)
        by_name = {run.test.name: run for run in runs}
        first: dict[str, Answers] = {}
        for name, run in by_name.items():
            with dummies.recording() as first[name]:
                self.passes_here(run, run.cases[:1])
        for number, constant in enumerate(dummies.constants(list(first.values()))):
            for check in checks:
                given = first[check.name].values()
                only_raises = bool(given) and all(isinstance(answer, Exception) for answer in given)
                largest_first = [case.arguments for case in reversed(check.cases)]
                with dummies.answering(constant):
                    is_passed = self.passes_here(by_name[check.name], largest_first) and dummies.was_asked
                if check.test and (is_passed or only_raises or not check.weight):
                    check.test.constants.append(number)
                    check.weak = True

    def passes_here(self, run: _Run, arguments: list[bytes]) -> bool:
        """In this process, with the solution as it is now patched."""
        test = beside_solution(self.code, run.prepared.compiled)
        try:
            with quietly(self.code.folder), cpu_limit(_LEAST_SECONDS + _TIME_MARGIN * run.seconds) as restart:
                return all(test.run(case, before=lambda case: restart()) is None for case in arguments)
        except OutOfTime:
            return False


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
