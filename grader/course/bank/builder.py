"""Making the bank of one assignment from the course's code."""

import ast
import functools
import math
import statistics
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear
from grader.child.calls import bind
from grader.course.bank.admission import (
    Findings,
    SolutionRaised,
    SolutionRejected,
    solution_runner,
    stored_case,
)
from grader.course.bank.constants import argument_that_passes, one_answer_passes, takes_no_work
from grader.course.bank.drawing import Drawing, encoded
from grader.course.bank.format import UNCHANGED, Bank, StoredCase, StoredCheck, StoredTask
from grader.course.bank.selection import STEPS_AN_ASSIGNMENT, CheckCases, Selection, wrong_programs
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.course.config_file import suggestion
from grader.course.limits import fitted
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
from grader.sandbox.messages import Fault, Probe
from grader.sandbox.runner import Runner
from grader.source.definitions import find_function

Parts = dict[tuple[str, bool], list[StoredCase]]  # by the id of a check, and by whether they are hidden
# Public cases that are kept though no variant needs them, and as many hidden ones, for the mistakes that
# nobody foresaw. With these 24 a task, all of 122 unseen mistakes were caught.
_ORDINARY_A_TASK, _ORDINARY_A_CHECK = 12, 3
_NARROW_IT = "\nIf the task need not handle this case, narrow the strategy, or rule it out with `legal`."


class Kept(NamedTuple):
    """An earlier bank of the same code, whose cases are to stay."""

    bank: Bank
    with_answers: bool  # or else the solution is asked again


def build_bank(
    code: CourseCode, kept: Kept | None = None, announce: Callable[[str], None] = lambda text: None
) -> Bank:
    """Rules and weights are always today's."""
    bank = Bank(digest="", probes=code.probe_source, tasks={})
    with (
        solution_runner(code.course, code.assignment) as solution,
        solution.for_solution(solution.files) as trials,  # apart, so that no wrong program adds to the needs
    ):
        if kept and kept.with_answers:
            bank.needs = kept.bank.needs
        else:
            bank.needs.note(_seconds_to_load(solution))
        findings = Findings(bank.needs)
        tasks = [task for task in code.assignment.tasks if not task.manual]
        builders = [_TaskBuilder(code, bank, task, solution, trials, findings) for task in tasks]
        tests = {}
        if pytest_files(code.folder):
            from grader.course.bank.from_tests.recording import recorded_tests

            tests = recorded_tests(
                code,
                bank,
                solution,
                kept.bank if kept else None,
                with_answers=bool(kept and kept.with_answers),
            )
        for builder in builders:
            bank.tasks[builder.task.id] = builder.build(kept, *tests.get(builder.task.id, ([], [])))
        bank.needs.note_memory(solution.peak_memory_mb())
        bank.needs.note_answer(solution.largest_reply_mb())
    for stored in bank.tasks.values():  # the solution is not asked for answers that are kept
        sizes = (len(case.answer) for check in stored.checks for case in check.cases)
        bank.needs.note_answer(max(sizes, default=0) / 2**20)
    bank.needs = bank.needs.rounded()
    bank.digest = digest(task.cases_digest() for task in bank.tasks.values())
    free = [task.id for task in tasks if task.id in findings.tasks_with_free_choices]
    if free:
        announce(
            f"In {code.assignment.id}, the answer of {', '.join(free)} can depend on a tie, a sign or the "
            "order of a set. Any such choice is accepted. If yours is the rule, give that `Task` exact=True."
        )
    return bank


def _seconds_to_load(solution: Runner) -> float:
    before = solution.clock.seconds
    solution.load()
    return before - solution.clock.seconds


class _TaskBuilder:
    def __init__(
        self,
        code: CourseCode,
        bank: Bank,
        task: TaskConfig,
        solution: Runner,
        trials: Runner,
        findings: Findings,
    ) -> None:
        self.code, self.bank, self.task = code, bank, task
        self.solution, self.trials, self.findings = solution, trials, findings
        self.checks = list(code.checks[task.id].values())
        self.place = f"{code.course.root / CONFIG_FILE}: task {task.id!r} of {code.assignment.id}"
        self.stored = StoredTask(
            target=task.target,
            parameters=(),
            checks=[],
            in_place=tuple(task.in_place),
            may_change=tuple(task.may_change),
        )
        function = find_function(ast.parse(code.course.source_of(code.assignment, task)), task.target)
        if function:
            self.stored.parameters = tuple(
                each.arg for each in function.args.posonlyargs + function.args.args
            )
        elif hasattr(code.solution, task.target):
            # It may be a function that was made by a call, or a variable that holds something callable.
            takes_arguments = any(check.is_drawn or any(check.cases) for check in self.checks)  # type: ignore[arg-type]
            self.stored.is_variable = not (takes_arguments and callable(getattr(code.solution, task.target)))
        else:
            raise UsageError(f"{self.place}: the solution has no `{task.target}`. Set the task's `target`.")

    def build(self, kept: Kept | None, tests: list[StoredCheck], guides: list[StoredCheck]) -> StoredTask:
        ids = [*(check.id for check in self.checks), *dict.fromkeys(test.name for test in tests)]
        if len(set(ids)) < len(ids):
            raise UsageError(f"{self.place} has a check and a test called {max(ids, key=ids.count)!r}.")
        if not ids:
            raise UsageError(
                f"{self.place} has no check. Add an example call of it to the solution and run `grader new` "
                "again, or add a check to checks.py, or a test to a test_*.py."
            )
        for name in [*self.task.hidden, *self.task.public]:
            if name not in ids:
                raise UsageError(f"{self.place} has no check {name!r}. {suggestion(name, ids)}")
        parts = self.kept_parts(kept) if kept else None
        is_new = parts is None
        self.store(self.new_parts() if parts is None else parts)
        self.require_small_answers()
        if is_new and not tests:
            self.require_telling_tolerance()
            self.require_telling_inputs()
        self.note_mutable_arguments()
        self.stored.checks += tests
        self.stored.guides = guides
        return self.stored

    def note_mutable_arguments(self) -> None:
        names, mutable = set[str](), set[str]()
        for check in self.stored.checks:
            for stored in check.cases:
                case = wire.decode_case(stored.arguments)
                names.update(case)
                mutable.update(name for name in case if _is_mutable(case[name]))
        for name in self.task.in_place:
            if self.checks and name not in names:
                advice = suggestion(name, sorted(names))
                raise UsageError(f"{self.place} has {name!r} under `in_place`, but no case has it. {advice}")
        self.stored.has_mutable_arguments = bool(mutable - {*self.task.in_place, *self.task.may_change})

    def require_small_answers(self) -> None:
        """Past what a process may send, even the solution would fail."""
        for hidden in (False, True):
            cases = (case for check in self.stored.checks if check.hidden == hidden for case in check.cases)
            size = sum(len(case.answer) for case in cases)
            if size > 0.9 * Budget.reply_bytes:
                raise UsageError(
                    f"{self.place}: the solution's answers take {size / 2**20:.0f} MB together, which is "
                    "more than can be carried. Use fewer or smaller cases."
                )

    def require_telling_tolerance(self) -> None:
        """With answers such as small likelihoods, the default would give `return 0` full marks."""
        checks = [check for check in self.checks if not check.is_law]
        if any(
            c.judge or c.options.accept or c.options.widen or not _is_default(c.options.tolerance)
            for c in checks
        ):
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

    def require_telling_inputs(self) -> None:
        """Inputs that were worked out from a few calls may miss all that the task is about."""
        if not all(check.only_determined for check in self.checks):
            return
        cases = [case for check in self.stored.checks for case in check.cases]
        if all(case.accepted for case in cases) and takes_no_work(cases):
            name = argument_that_passes(cases)
            answer = f"handing back `{name}`" if name else "a constant"
            raise UsageError(
                f"{self.place}: on all its inputs, {answer} is right, so they check nothing. "
                "Give it inputs, or an example call, on which it has work to do."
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

    def probe(self, check: Check) -> Probe:
        with self.blaming(check):
            if check.id == UNCHANGED:
                raise ValueError(f"{UNCHANGED!r} is the id of a built-in check")
            return self.bank.probe(self.stored, self.code.probe_name(check))

    def blaming(self, check: Check) -> AbstractContextManager[None]:
        return self.code.blaming_the_author(f"In {self.name(check)}.")

    def store(self, parts: Parts) -> None:
        for check in self.checks:
            halves = {
                hidden: cases for (id, hidden), cases in sorted(parts.items()) if id == check.id and cases
            }
            for hidden, cases in halves.items():
                stored = StoredCheck(
                    name=check.id,
                    rule=check.rule,
                    probe=self.code.probe_name(check),
                    cases=sorted(cases, key=lambda case: len(case.arguments)),
                    weight=check.weight,
                    hidden=hidden,
                    is_half=len(halves) == 2,
                    weak=check.weak or takes_no_work(cases),
                    is_drawn=check.is_drawn,
                    is_law=check.is_law,
                    is_automatic=check.is_automatic,
                    points=check.points,
                    practice=check.practice,
                )
                self.stored.checks.append(stored)

    def kept_parts(self, kept: Kept) -> Parts | None:
        """None if the task has to be drawn again after all."""
        if self.task.id not in kept.bank.tasks:
            return None
        parts = {(part.name, part.hidden): part.cases for part in kept.bank.tasks[self.task.id].checks}
        if kept.with_answers:
            return parts
        for check in self.checks:
            probe = self.probe(check)
            for key in parts.keys() & {(check.id, False), (check.id, True)}:
                try:
                    parts[key] = [self.admit(check, probe, case.arguments) for case in parts[key]]
                except Unclear:  # one is no longer fit for grading
                    return None
        return parts

    def new_parts(self) -> Parts:
        """The public cases are settled first, so that they tell nothing of the hidden seed."""
        drawings: dict[str, Drawing] = {}
        parts: Parts = {}
        programs = None
        for hidden in (False, True):
            checks = [check for check in self.checks if hidden in self.visibilities(check)]
            drawn = [self.part(check, hidden, drawings) for check in checks]
            if any(part.spare for part in drawn):
                programs = self.selection(drawn).add_cases_against(
                    wrong_programs(self.code, self.task) if programs is None else programs
                )
            parts |= {(part.check.id, hidden): part.cases for part in drawn}
        for check in self.checks:
            has_cases = parts.get((check.id, False)) or parts.get((check.id, True))
            if not (has_cases or check.is_edge or check.is_automatic):
                reasons = "; ".join(drawings[check.id].refusals) or "its conditions cannot be met"
                raise UsageError(f"In {self.name(check)}, no case that was drawn can be graded: {reasons}.")
        return parts

    def selection(self, parts: list[CheckCases]) -> Selection:
        """Wrong programs get the limits that a student's would, with one call's time for each case."""
        assignment, needs = self.code.assignment, self.findings.needs
        needs.note_memory(self.solution.peak_memory_mb())
        needs.note_answer(self.solution.largest_reply_mb())
        limits = fitted(self.code.course.config.rules(assignment).limits, needs.rounded())
        limits = replace(limits, task_seconds=limits.call_seconds)
        if limits != self.trials.limits:
            self.trials.limits = limits
            self.trials.restart()
        for part in parts:
            times = [self.findings.seconds[part.probe, case.arguments] for case in part.cases]
            part.seconds = statistics.median_low(times or [0])
        halves = 2 * max(len(assignment.tasks), 3)  # a short assignment need not use it all
        return Selection(self.trials, assignment.file_of(self.task), parts, STEPS_AN_ASSIGNMENT // halves)

    def part(self, check: Check, hidden: bool, drawings: dict[str, Drawing]) -> CheckCases:
        """The cases that are kept whatever they show. A strategy with few values may leave none to hide."""
        probe, config = self.probe(check), self.code.course.config
        admit = functools.partial(self.admit, check, probe)
        with self.blaming(check):
            if isinstance(check.cases, Sequence):
                return CheckCases(check, probe, [admit(encoded(example)) for example in check.cases])
            drawing = drawings.setdefault(check.id, Drawing(check.cases, admit))
            seed = config.hidden_seed if hidden else config.seed
            key = f"{seed}/{self.code.assignment.id}/{check.task}/{check.id}"
            draw = drawing.determined_part if check.only_determined else drawing.part
            wanted, among = self.counts(check, hidden)
            part = CheckCases(check, probe, draw(wanted, key, among), drawing, drawing.spare)
            if not (check.weak or check.only_finite) and takes_no_work(part.cases):
                for case in filter(None, map(drawing.usable, part.spare)):
                    if not takes_no_work([*part.cases, case]) and drawing.take(case.arguments):
                        part.cases.append(case)
                        break
            return part

    def counts(self, check: Check, hidden: bool) -> tuple[int, int]:
        """How many ordinary cases to keep, and how many to draw."""
        if check.count:
            return check.count, 0
        counts = self.code.course.config.cases_per_task
        sharing = sum(c.is_drawn and c.count is None and hidden in self.visibilities(c) for c in self.checks)
        share = math.ceil((counts.hidden if hidden else counts.public) / sharing)
        return min(share, max(_ORDINARY_A_CHECK, math.ceil(_ORDINARY_A_TASK / sharing))), share

    def admit(self, check: Check, probe: Probe, arguments: bytes) -> StoredCase:
        try:
            return stored_case(check, probe, self.solution, arguments, self.findings)
        except Exception as error:
            if isinstance(error, Unclear) and check.is_drawn:
                raise
            case, name = source_of(dict(wire.decode_case(arguments)))[:1500], self.name(check)
            advice = _NARROW_IT if check.is_drawn else ""
            if isinstance(error, SolutionRejected):
                problem = str(error).rstrip(".")
                raise UsageError(f"{error.opening} {name}. On {case}: {problem}.{advice}") from None
            if isinstance(error, SolutionRaised):
                if probe.bytecode and error.fault.kind == "exception" and not error.fault.frames:
                    # The sandbox gives no line of a probe, so it is made to raise here.
                    with self.code.blaming_the_author(f"In {name}, on {case}{advice}"):
                        bind(probe, self.code.solution)(wire.decode_case(arguments))
                raise UsageError(f"{self.describe(error.fault)}\nIn {name}, on {case}{advice}") from None
            with self.code.blaming_the_author(f"In {name}, on {case}{advice}"):
                raise

    def describe(self, fault: Fault) -> str:
        if fault.kind == "timeout":
            return f"The solution took more than {self.solution.limits.call_seconds:g} s for one call."
        path = functools.partial(self.code.course.solution_path, self.code.assignment)
        places = [f"{path(frame.file)}, line {frame.line}: " for frame in fault.frames[-1:]]
        return f"{''.join(places)}{fault.type}: {fault.message}"


def _is_default(tolerance: Tolerance) -> bool:
    return tolerance is DEFAULT_TOLERANCE or tolerance is FLOAT32_TOLERANCE


def _is_mutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return type(value).__hash__ is None or is_tensor(value)
