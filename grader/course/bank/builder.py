"""Making the bank of one assignment from the course's code."""

import ast
import contextlib
import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear
from grader.course.bank.admission import SolutionRejected, Uncarried, admit, solver
from grader.course.bank.constants import one_answer_passes
from grader.course.bank.drawing import Drawing, encoded
from grader.course.bank.fingerprints import Fingerprints, probe_digest
from grader.course.bank.format import UNCHANGED, Bank, StoredCase, StoredCheck, StoredTask
from grader.course.bank.shelf import Parts, Shelf, parts_in
from grader.course.bank.sources import files_digest, listed_data
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.course.config_file import suggestion
from grader.course.location import CONFIG_FILE
from grader.data import wire
from grader.data.patterns import DEFAULT_TOLERANCE, Tolerance, pattern
from grader.data.show import source_of
from grader.errors import UsageError
from grader.files import digest
from grader.parallel import in_parallel
from grader.pytests import pytest_files
from grader.sandbox.channel import Budget
from grader.sandbox.child.calls import Call
from grader.source.definitions import find_function

_WORTH_A_PROCESS = 6  # checks


def build_bank(code: CourseCode, kept: Bank | None = None, shelf: Shelf | None = None, jobs: int = 1) -> Bank:
    """The checks that `kept` has keep their cases and answers, as do those whose recipes `shelf` has.

    Rules and weights are always today's.
    """
    bank = Bank(digest="", probes=code.probe_source, tasks={})
    fingerprints = Fingerprints(code)
    builders = [_TaskBuilder(code, bank, task, kept) for task in code.assignment.tasks if not task.manual]
    plans = [plan for builder in builders for plan in builder.plan(fingerprints)]
    tests = {}
    if pytest_files(code.folder):
        from grader.pytests.recording import record_tests

        tests = record_tests(code, bank, kept)
    _settle([plan for plan in plans if plan.recipe and not plan.parts], shelf or Shelf({}), jobs)
    for builder in builders:
        bank.tasks[builder.task.id] = builder.build(*tests.get(builder.task.id, ([], [])))
    bank.digest = digest(part for key, each in bank.check_digests().items() for part in (*key, each))
    return bank


@dataclass
class _Plan:
    """All about a check that is known before any case is drawn."""

    builder: "_TaskBuilder"
    check: Check
    probe: str | None
    recipe: str | None
    code_digest: str
    like_digest: str
    options_digest: str
    parts: Parts  # empty until they are found or drawn

    @functools.cached_property
    def solve(self) -> Call:
        return solver(self.builder.code, self.builder.bank.probe(self.builder.stored, self.probe))

    def draw(self) -> Parts:
        return self.builder.parts(self.check, self.solve)

    def still_gives(self, parts: Parts) -> bool:
        """One case is tried, for what no recipe can show, such as a file outside the course."""
        cases = next(iter(parts.values()))
        case = cases[len(cases) // 2]
        with contextlib.suppress(Exception):  # drawing will explain it
            return astuple(self.builder.admit(self.check, self.solve, case.arguments)) == astuple(case)
        return False


def _settle(plans: list[_Plan], shelf: Shelf, jobs: int) -> None:
    """A check that has a recipe does not depend on which were drawn before it, or in which process."""
    for plan in plans:
        parts = shelf.parts(str(plan.recipe), plan.check.task, plan.check.id)
        plan.parts = parts if parts and plan.still_gives(parts) else {}

    def draw(at: int) -> tuple[int, Parts]:
        with contextlib.suppress(Exception):  # it is drawn again in its turn, so the first error is shown
            return at, plans[at].draw()
        return at, {}

    missing = [at for at, plan in enumerate(plans) if not plan.parts]
    # A fork may hang once a library has started threads.
    if (
        jobs > 1
        and len(missing) >= 2 * _WORTH_A_PROCESS
        and len(list(Path("/proc/self/task").glob("*"))) == 1
    ):
        for at, parts in in_parallel(draw, missing, jobs, _WORTH_A_PROCESS):
            plans[at].parts = parts


class _TaskBuilder:
    def __init__(self, code: CourseCode, bank: Bank, task: TaskConfig, kept: Bank | None) -> None:
        self.code, self.bank, self.task, self.kept = code, bank, task, kept
        self.plans: list[_Plan] = []
        self.checks = list(code.checks[task.id].values())
        self.place = f"{code.course.root / CONFIG_FILE}: task {task.id!r} of {code.assignment.id}"
        self.data = files_digest(code.course, listed_data(code.course, code.assignment))
        self.stored = StoredTask(
            target=task.target,
            parameters=(),
            checks=[],
            in_place=tuple(task.in_place),
            may_change=tuple(task.may_change),
        )
        if function := find_function(ast.parse(code.course.solution(code.assignment)), task.target):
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
                f"{self.place} has no check. Add a `Task` for it to checks.py, or a test to a test_*.py."
            )
        for name in sorted({*self.task.hidden, *self.task.public} - set(ids)):
            raise UsageError(f"{self.place} has no check {name!r}. {suggestion(name, ids)}")
        for plan in self.plans:
            with self.code.blaming_the_author(f"In {self.name(plan.check)}."):
                self.stored.checks += self.store(plan)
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
        if any(c.judge or c.options.accept or c.options.tolerance is not DEFAULT_TOLERANCE for c in checks):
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

    def plan(self, fingerprints: Fingerprints) -> list[_Plan]:
        for check in self.checks:
            with self.code.blaming_the_author(f"In {self.name(check)}."):
                if check.id == UNCHANGED:
                    raise ValueError(f"{UNCHANGED!r} is the id of a built-in check")
                probe = self.code.probe_name(check)
            call = probe_digest(self.bank.probes, probe) if probe else ""
            counts = [
                (hidden, check.is_drawn and self.count(check, hidden)) for hidden in self.visibilities(check)
            ]
            recipe = fingerprints.of_cases(check, call, counts, astuple(self.stored))
            code = digest([call, fingerprints.of_judges(check), self.data])
            parts = parts_in(self.kept, self.task.id, check.id) if self.kept else {}
            like, options = fingerprints.of_likeness(check), fingerprints.of_options(check)
            self.plans.append(_Plan(self, check, probe, recipe, code, like, options, parts))
        return self.plans

    def store(self, plan: _Plan) -> Iterator[StoredCheck]:
        check, parts = plan.check, plan.parts or plan.draw()
        for hidden, cases in parts.items():
            yield StoredCheck(
                name=check.id,
                rule=check.rule,
                probe=plan.probe,
                cases=sorted(cases, key=lambda case: len(case.arguments)),
                weight=check.weight,
                hidden=hidden,
                has_twin=len(parts) == 2,
                weak=check.weak or one_answer_passes(cases),
                is_drawn=check.is_drawn,
                is_law=check.is_law,
                code_digest=plan.code_digest,
                like_digest=plan.like_digest,
                options_digest=plan.options_digest,
            )

    def parts(self, check: Check, solve: Call) -> Parts:
        """The cases, by whether they are hidden. A strategy with few values may leave none to hide."""
        admit = functools.partial(self.admit, check, solve)
        if isinstance(check.cases, Sequence):
            return {self.visibilities(check)[0]: [admit(encoded(example)) for example in check.cases]}
        config, drawing, parts = self.code.course.config, Drawing(check.cases, admit), {}
        for hidden in self.visibilities(check):
            seed = config.hidden_seed if hidden else config.seed
            key = f"{seed}/{self.code.assignment.id}/{check.task}/{check.id}"
            if cases := drawing.part(self.count(check, hidden), key):
                parts[hidden] = cases
        return parts

    def count(self, check: Check, hidden: bool) -> int:
        counts = self.code.course.config.cases_per_task
        sharing = [
            c for c in self.checks if c.is_drawn and c.count is None and hidden in self.visibilities(c)
        ]
        return check.count or math.ceil((counts.hidden if hidden else counts.public) / len(sharing))

    def admit(self, check: Check, solve: Call, arguments: bytes) -> StoredCase:
        try:
            return admit(check, solve, arguments, self.code.assignment.given, self.task.in_place)
        except Exception as error:
            if isinstance(error, Unclear) and check.is_drawn:
                raise
            case, name = source_of(dict(wire.decode_case(arguments)))[:1500], self.name(check)
            advice = (
                "\nIf the task need not handle this case, narrow the strategy, or rule it out with `legal`."
            )
            advice *= check.is_drawn
            if isinstance(error, SolutionRejected):
                start = (
                    "There is a problem with"
                    if isinstance(error, Uncarried)
                    else "The solution disagrees with"
                )
                raise UsageError(f"{start} {name}. On {case}: {str(error).rstrip('.')}.{advice}") from None
            with self.code.blaming_the_author(f"In {name}, on {case}{advice}"):
                raise


def _is_mutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return type(value).__hash__ is None
