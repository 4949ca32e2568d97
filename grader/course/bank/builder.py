"""Making the bank of one assignment from the course's code."""

import ast
import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear
from grader.course.bank.admission import SolutionRaised, SolutionRejected, solution_runner, stored_case
from grader.course.bank.constants import one_answer_passes
from grader.course.bank.drawing import Drawing, encoded
from grader.course.bank.format import UNCHANGED, Bank, StoredCase, StoredCheck, StoredTask
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.course.config_file import suggestion
from grader.course.location import CONFIG_FILE
from grader.data import wire
from grader.data.patterns import DEFAULT_TOLERANCE, Tolerance, pattern
from grader.data.patterns.base import FLOAT32_TOLERANCE
from grader.data.source import source_of
from grader.data.tensors import is_tensor
from grader.errors import UsageError
from grader.files import digest
from grader.pytests import pytest_files
from grader.sandbox.channel import Budget
from grader.sandbox.child.messages import Fault, Probe
from grader.sandbox.runner import Runner
from grader.source.definitions import find_function

Parts = dict[bool, list[StoredCase]]  # the cases of one check, by whether they are hidden
_NARROW_IT = "\nIf the task need not handle this case, narrow the strategy, or rule it out with `legal`."


class Kept(NamedTuple):
    """An earlier bank of the same code, whose cases are to stay."""

    bank: Bank
    with_answers: bool  # or else the solution is asked again


def build_bank(code: CourseCode, kept: Kept | None = None) -> Bank:
    """Rules and weights are always today's."""
    bank = Bank(digest="", probes=code.probe_source, tasks={})
    with solution_runner(code.course, code.assignment) as solution:
        if kept and kept.with_answers:
            bank.needs = kept.bank.needs
        else:
            bank.needs.note(_seconds_to_load(solution))
        tasks = [task for task in code.assignment.tasks if not task.manual]
        builders = [_TaskBuilder(code, bank, task, solution, kept) for task in tasks]
        tests = {}
        if pytest_files(code.folder):
            from grader.pytests.recording import record_tests

            tests = record_tests(code, bank, kept.bank if kept else None)
        for builder in builders:
            bank.tasks[builder.task.id] = builder.build(*tests.get(builder.task.id, ([], [])))
        bank.needs.note_memory(solution.peak_memory_mb())
        bank.needs.note_answer(solution.largest_reply_mb())
    bank.needs = bank.needs.rounded()
    bank.digest = digest(task.cases_digest() for task in bank.tasks.values())
    return bank


def _seconds_to_load(solution: Runner) -> float:
    before = solution.clock.seconds
    solution.load()
    return before - solution.clock.seconds


class _TaskBuilder:
    def __init__(
        self, code: CourseCode, bank: Bank, task: TaskConfig, solution: Runner, kept: Kept | None
    ) -> None:
        self.code, self.bank, self.task, self.solution, self.kept = code, bank, task, solution, kept
        self.checks = list(code.checks[task.id].values())
        self.place = f"{code.course.root / CONFIG_FILE}: task {task.id!r} of {code.assignment.id}"
        self.stored = StoredTask(
            target=task.target,
            parameters=(),
            checks=[],
            in_place=tuple(task.in_place),
            may_change=tuple(task.may_change),
        )
        if function := find_function(ast.parse(code.course.source_of(code.assignment, task)), task.target):
            self.stored.parameters = tuple(
                each.arg for each in function.args.posonlyargs + function.args.args
            )
        elif hasattr(code.solution, task.target):
            # It may be a function that was made by a call, or a variable that holds something callable.
            takes_arguments = any(check.is_drawn or any(check.cases) for check in self.checks)  # type: ignore[arg-type]
            self.stored.is_variable = not (takes_arguments and callable(getattr(code.solution, task.target)))
        else:
            raise UsageError(f"{self.place}: the solution has no `{task.target}`. Set the task's `target`.")

    def build(self, tests: list[StoredCheck], guides: list[StoredCheck]) -> StoredTask:
        ids = [*(check.id for check in self.checks), *dict.fromkeys(test.name for test in tests)]
        if len(set(ids)) < len(ids):
            raise UsageError(f"{self.place} has a check and a test called {max(ids, key=ids.count)!r}.")
        if not ids:
            raise UsageError(
                f"{self.place} has no check. Add an example call of it to the solution and run `grader new` "
                "again, or add a check to checks.py, or a test to a test_*.py."
            )
        for name in sorted({*self.task.hidden, *self.task.public} - set(ids)):
            raise UsageError(f"{self.place} has no check {name!r}. {suggestion(name, ids)}")
        for check in self.checks:
            with self.code.blaming_the_author(f"In {self.name(check)}."):
                self.stored.checks += self.store(check)
        self.require_small_answers()
        if not (tests or self.kept):
            self.require_telling_tolerance()
        names, mutable = set[str](), set[str]()
        for case in (
            wire.decode_case(case.arguments) for check in self.stored.checks for case in check.cases
        ):
            names.update(case)
            mutable.update(name for name in case if _is_mutable(case[name]))
        for name in sorted(set(self.task.in_place) - names) if self.checks else ():
            advice = suggestion(name, sorted(names))
            raise UsageError(f"{self.place} has {name!r} under `in_place`, but no case has it. {advice}")
        self.stored.has_mutable_arguments = bool(mutable - {*self.task.in_place, *self.task.may_change})
        self.stored.checks += tests
        self.stored.guides = guides
        return self.stored

    def require_small_answers(self) -> None:
        """Past what a process may send, even the solution would fail."""
        for hidden in (False, True):
            cases = (case for check in self.stored.checks if check.hidden == hidden for case in check.cases)
            if (size := sum(len(case.answer) for case in cases)) > 0.9 * Budget.reply_bytes:
                raise UsageError(
                    f"{self.place}: the solution's answers take {size / 2**20:.0f} MB together, which is "
                    "more than can be carried. Use fewer or smaller cases."
                )

    def require_telling_tolerance(self) -> None:
        """With answers such as small likelihoods, the default would give `return 0` full marks."""
        checks = [check for check in self.checks if not check.is_law]
        if any(c.judge or c.options.accept or not _is_default(c.options.tolerance) for c in checks):
            return
        cases = [case for check in self.stored.checks for case in check.cases if case.accepted]
        if not one_answer_passes(cases):
            return
        first, *others = (wire.decode_answer(case.answer) for case in cases)
        if not all(map(pattern(first, Tolerance(0, 1e-9)).accepts, others)):
            raise UsageError(
                f"{self.place}: the solution's answers differ by less than the default tolerance of "
                f"{DEFAULT_TOLERANCE.absolute}, so a constant would get full marks. Give its `Task` a "
                "tolerance, such as tolerance=Tolerance(absolute=0, relative=1e-6)."
            )

    def name(self, check: Check) -> str:
        return f"the check {check.id!r} of {check.task} ({check.declared_at})"

    def visibilities(self, check: Check) -> list[bool]:
        """Whether each of the check's parts is hidden."""
        if check.id in self.task.hidden or (check.judge and not check.is_law):
            return [True]
        return (
            [False, True]
            if check.is_drawn and not check.is_law and check.id not in self.task.public
            else [False]
        )

    def store(self, check: Check) -> Iterator[StoredCheck]:
        if check.id == UNCHANGED:
            raise ValueError(f"{UNCHANGED!r} is the id of a built-in check")
        probe_name = self.code.probe_name(check)
        probe = self.bank.probe(self.stored, probe_name)
        parts = self.kept_parts(check, probe) or self.new_parts(check, probe)
        for hidden, cases in parts.items():
            yield StoredCheck(
                name=check.id,
                rule=check.rule,
                probe=probe_name,
                cases=sorted(cases, key=lambda case: len(case.arguments)),
                weight=check.weight,
                hidden=hidden,
                has_twin=len(parts) == 2,
                weak=check.weak or one_answer_passes(cases),
                is_drawn=check.is_drawn,
                is_law=check.is_law,
                is_automatic=check.is_automatic,
                points=check.points,
                practice=check.practice,
            )

    def kept_parts(self, check: Check, probe: Probe) -> Parts:
        if not (self.kept and self.task.id in self.kept.bank.tasks):
            return {}
        stored = self.kept.bank.tasks[self.task.id].checks
        parts = {part.hidden: part.cases for part in stored if part.name == check.id}
        if self.kept.with_answers:
            return parts
        try:
            return {
                hidden: [self.admit(check, probe, case.arguments) for case in cases]
                for hidden, cases in parts.items()
            }
        except Unclear:  # one is no longer fit for grading
            return {}

    def new_parts(self, check: Check, probe: Probe) -> Parts:
        """A strategy with few values may leave none to hide."""
        admit = functools.partial(self.admit, check, probe)
        if isinstance(check.cases, Sequence):
            return {self.visibilities(check)[0]: [admit(encoded(example)) for example in check.cases]}
        config, drawing, parts = self.code.course.config, Drawing(check.cases, admit), {}
        for hidden in self.visibilities(check):
            seed = config.hidden_seed if hidden else config.seed
            key = f"{seed}/{self.code.assignment.id}/{check.task}/{check.id}"
            part = drawing.determined_part if check.only_determined else drawing.part
            if cases := part(self.count(check, hidden), key):
                parts[hidden] = cases
        if not (parts or check.is_edge or check.is_automatic):
            reasons = "; ".join(drawing.refusals) or "its conditions cannot be met"
            raise ValueError(f"no case that was drawn can be graded: {reasons}")
        return parts

    def count(self, check: Check, hidden: bool) -> int:
        counts = self.code.course.config.cases_per_task
        sharing = [
            c for c in self.checks if c.is_drawn and c.count is None and hidden in self.visibilities(c)
        ]
        return check.count or math.ceil((counts.hidden if hidden else counts.public) / len(sharing))

    def admit(self, check: Check, probe: Probe, arguments: bytes) -> StoredCase:
        try:
            return stored_case(check, probe, self.solution, arguments, self.bank.needs)
        except Exception as error:
            if isinstance(error, Unclear) and check.is_drawn:
                raise
            case, name = source_of(dict(wire.decode_case(arguments)))[:1500], self.name(check)
            advice = _NARROW_IT if check.is_drawn else ""
            if isinstance(error, SolutionRejected):
                problem = str(error).rstrip(".")
                raise UsageError(f"{error.opening} {name}. On {case}: {problem}.{advice}") from None
            if isinstance(error, SolutionRaised):
                raise UsageError(f"{self.describe(error.fault)}\nIn {name}, on {case}{advice}") from None
            with self.code.blaming_the_author(f"In {name}, on {case}{advice}"):
                raise

    def describe(self, fault: Fault) -> str:
        if fault.kind == "timeout":
            return f"The solution took more than {self.solution.limits.call_seconds:g} s for one call."
        path = self.code.course.solution_path(self.code.assignment)
        places = [f"{path}, line {frame.line}: " for frame in fault.frames[-1:]]
        return f"{''.join(places)}{fault.type}: {fault.message}"


def _is_default(tolerance: Tolerance) -> bool:
    return tolerance is DEFAULT_TOLERANCE or tolerance is FLOAT32_TOLERANCE


def _is_mutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return type(value).__hash__ is None or is_tensor(value)
