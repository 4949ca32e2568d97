"""Running a task's known mistakes and variants. Each answer is worked out when it is first needed."""

import contextlib
import functools

from grader.authoring.mistakes import Mistake
from grader.course.bank.format import Expectation, StoredMistake
from grader.course.known_mistakes import known_in
from grader.course.task_variants import is_idle, task_variants
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import one_of, pattern
from grader.data.plain import KIND, Plain
from grader.grading.expectations import VARIANT, WrongProgram, public_checks
from grader.grading.suite import LoadedCheck, LoadedTask, read_answer
from grader.grading.trials import judged_part, raised
from grader.sandbox.changes import CUT_OFF
from grader.sandbox.messages import Outcome
from grader.source.edits.variants import Variant
from grader.variants.messages import Program
from grader.variants.programs import outcomes_of, program_of, steps_of

_VARIANTS_IN_A_KIT = 40  # for each task. More would make a release slow and its kit large
_STEPS_FOR_A_KIT = 3_000_000  # of all those variants together: a few seconds
# Trying every tie-break takes many runs, so only the likeliest variants of a task get that.
_VARIANTS_WITH_TIES = 100
# With these, a wrong program says nothing of a slip: it is itself misspelt, or gave no answer at all.
_SPOILT = ("NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "SyntaxError", CUT_OFF)


class _Runnable(WrongProgram):
    def __init__(self, task: LoadedTask, origin: Mistake | Variant, *, tries_ties: bool = True) -> None:
        if isinstance(origin, Mistake):
            super().__init__(origin.id, origin.explanation)
        else:
            super().__init__(f"{VARIANT}{origin.kind}", origin.hint)
        self.task, self.origin, self.tries_ties = task, origin, tries_ties
        self.own: dict[tuple[LoadedCheck, int], Expectation | None] = {}

    @functools.cached_property
    def program(self) -> Program:
        file = self.task.assignment.file_of(self.task.config)
        if isinstance(self.origin, Mistake):
            return Program(file, known_in(self.task.code).program_of(self.origin) or "")
        return program_of(file, self.origin)

    def expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        if (check, index) not in self.known:
            if self.tries_ties:
                self.known[check, index] = self.work_out(check, index, every_tie=True)
            else:
                self.known[check, index] = self.own_expectation(check, index)
        return self.known[check, index]

    def own_expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        if (check, index) not in self.own:
            self.own[check, index] = self.work_out(check, index, every_tie=False)
        return self.own[check, index]

    def work_out(self, check: LoadedCheck, index: int, *, every_tie: bool) -> Expectation | None:
        if self.is_broken:
            return None
        solution, case = self.task.suite.solution, check.cases[index].arguments
        outcomes = outcomes_of(solution, self.program, check.call, case, every_tie=every_tie)
        if outcomes and outcomes[0].fault and outcomes[0].fault.kind == "crash":
            # It may be the machine's doing, and what is learnt here holds for the rest of the class.
            outcomes = outcomes_of(solution, self.program, check.call, case, every_tie=every_tie)
        return self.expectation_from(outcomes, check, index) if outcomes else None

    def expectation_from(self, outcomes: list[Outcome], check: LoadedCheck, index: int) -> Expectation:
        case = check.cases[index]
        for fault in (outcome.fault for outcome in outcomes):
            if fault and (fault.kind != "exception" or fault.type in _SPOILT):
                if isinstance(self.origin, Mistake) and fault.type != "UnboundLocalError":
                    cause = f"raises {fault.type}: {fault.message}" if fault.message else "does not finish"
                    known_in(self.task.code).remove(self.origin, cause)
                    self.is_broken = True
                if self.is_broken or isinstance(self.origin, Variant):
                    return Expectation(None, False, 1)
        answers = {each.fault.type if each.fault else each.answer: each for each in outcomes}
        if list(answers) == [case.answer]:
            return Expectation(None, True, 1)
        right, wrong = check.pattern(case), []
        assert right
        for outcome in answers.values():
            answer = raised(outcome.fault.type) if outcome.fault else read_answer(outcome.answer)
            if not right.accepts(answer):
                wrong.append(_pattern_like(answer, check, index))
        return Expectation(
            encode_pattern(one_of(wrong)) if wrong else None, len(wrong) < len(answers), len(answers)
        )


def _pattern_like(answer: Plain, check: LoadedCheck, index: int) -> Plain:
    """Of the answers that differ from this wrong one only by rounding, or by free choices."""
    case, options = check.cases[index], check.declared.options if check.declared else None
    alike = judged_part(answer, check.pattern(case))
    if options and options.like and not (isinstance(answer, dict) and answer.get(KIND) == "raised"):
        with contextlib.suppress(Exception):  # a wrong answer can have any form
            alike = options.like(wire.decode_case(case.arguments), answer)
    try:
        return pattern(alike, options.tolerance) if options else pattern(alike)
    except (TypeError, ValueError):  # it cannot be compared, so nothing matches it
        return pattern(raised(""))


@functools.cache
def known_mistakes(task: LoadedTask) -> list[WrongProgram]:
    catalogue = known_in(task.code)
    usable = [each for each in catalogue.entries if each.task == task.id and catalogue.program_of(each)]
    return [_Runnable(task, mistake) for mistake in usable]


@functools.cache
def variants(task: LoadedTask) -> list[WrongProgram]:
    """The likeliest slips first."""
    found = task_variants(task.code, task.config)
    return [_Runnable(task, each, tries_ties=at < _VARIANTS_WITH_TIES) for at, each in enumerate(found)]


@functools.cache
def idle_variants(task: LoadedTask) -> list[WrongProgram]:
    """Those that ignore an argument, or hand one back."""
    runnable = (each for each in variants(task) if isinstance(each, _Runnable))
    return [each for each in runnable if isinstance(each.origin, Variant) and is_idle(each.origin)]


def record(task: LoadedTask) -> list[StoredMistake]:
    """For a kit: what the known mistakes answer to the public cases or, if there are none, some variants."""
    stored = []
    for program in known_mistakes(task) or _variants_for_a_kit(task):
        # Trying a variant's every tie-break takes several times as long, and seldom gives another answer.
        ask = program.own_expectation if program.is_variant else program.expectation
        answers = {
            check.name: [ask(check, index) for index in range(len(check.cases))]
            for check in public_checks(task)
        }
        if not program.is_broken:
            stored.append(StoredMistake(program.id, program.explanation, answers))
    return stored


def _variants_for_a_kit(task: LoadedTask) -> list[WrongProgram]:
    """Fewer for a slow task."""
    solution, file = task.suite.solution, task.assignment.file_of(task.config)
    steps = 1
    for check in public_checks(task):
        steps += sum(steps_of(solution, file, check.call, case.arguments) for case in check.cases)
    return variants(task)[: min(_VARIANTS_IN_A_KIT, _STEPS_FOR_A_KIT // steps)]


def broken_mistakes(task: LoadedTask) -> list[str]:
    """For staff: the entries that a diagnosis of this task has had to do without, so far."""
    known = known_in(task.code)
    return [*known.unreadable, *(text for (id, _), text in known.broken.items() if id == task.id)]
