"""Turning a case into a stored one, if it is fit for grading."""

import contextlib
import io
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear, Untestable, Wrong, apply_judge, require
from grader.course.bank.determined import require_determined
from grader.course.bank.format import StoredCase
from grader.course.config import AssignmentConfig
from grader.course.launcher import open_launcher, settings_for
from grader.course.limits import Needs, for_the_solution
from grader.course.location import Course
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import Pattern, any_finite_numbers, one_of, pattern, same_as
from grader.data.plain_types import Plain, first_opaque
from grader.data.show import brief
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.messages import MAX_REPLY_BYTES, Fault, Outcome, Probe
from grader.sandbox.runner import Runner
from grader.variants.messages import Program
from grader.variants.programs import outcomes_of

TOO_FREE = "ties or signs leave too many right answers (if the solution's own are the rule, say exact=True)"
_MAX_PATHS = 64  # six signs, or a few small ties
_MAX_ANSWER_BYTES = MAX_REPLY_BYTES - 2**16  # the reply also holds what the call printed


class SolutionRejected(Exception):
    """The solution fails a case of its own check."""

    opening = "The solution disagrees with"


class Uncarried(SolutionRejected):
    """The solution's answer cannot leave a student's process, so no answer could be compared with it."""

    opening = "There is a problem with"


class SolutionRaised(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@contextlib.contextmanager
def solution_runner(course: Course, assignment: AssignmentConfig) -> Iterator[Runner]:
    """The solution in a process such as a student's code gets, so that both meet the same surroundings."""
    limits = for_the_solution(course.config.rules(assignment).limits)
    with (
        open_launcher(settings_for(course, confine=False)) as launcher,
        launcher.runner(assignment, course.solution_files(assignment), limits=limits) as runner,
    ):
        yield runner


@dataclass
class Findings:
    """What answering cases has shown about the solution."""

    needs: Needs = field(default_factory=Needs)
    seconds: dict[tuple[Probe, bytes], float] = field(default_factory=dict)  # for each case
    tasks_with_free_choices: set[str] = field(default_factory=set)


def stored_case(
    check: Check, probe: Probe, solution: Runner, arguments: bytes, findings: Findings | None = None
) -> StoredCase:
    """Raises Unclear if the case may not be used."""
    options, case, findings = check.options, wire.decode_case(arguments), findings or Findings()
    require(options.legal is None or options.legal(case), "`legal` refuses it")
    accepted = None
    if options.accept and not check.judge:
        with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
            accepted = pattern(options.accept(case), options.tolerance)
    outcome = _outcome(check, probe, solution, arguments)
    findings.needs.note(outcome.seconds)
    findings.seconds[probe, arguments] = outcome.seconds
    answer = _read(outcome.answer)
    traits = sorted(options.traits(case)) if options.traits else []
    if check.judge:
        _refuse(first_opaque(answer, in_objects=False))  # an object may hold more than its judge reads
        try:
            apply_judge(check.judge, case, answer)
        except Untestable as error:
            raise Unclear(f"the solution's model is untestable ({error})") from None
        except Wrong as wrong:
            raise SolutionRejected(str(wrong)) from None
        return StoredCase(arguments, outcome.answer, None, traits)
    if accepted is None and options.widen:
        accepted = pattern(options.widen(answer), options.tolerance)
        if check.is_drawn and hasattr(options.probe, "runs"):  # averages move with the way that ties go
            require(_under_other_choices(check, probe, solution, arguments, answer) == [], TOO_FREE)
    if accepted is None:
        _refuse(first_opaque(answer))
        others = _under_other_choices(check, probe, solution, arguments, answer)
        if others != []:
            findings.tasks_with_free_choices.add(check.task)
        if check.is_drawn:
            require(others is not None, TOO_FREE)
            require(not (others and check.is_edge), "a free choice decides the answer")
        accepted = _accepting([answer, *(others or [])], check, [n for n in probe.in_place if n in case])
    if difference := accepted.difference(answer):
        _refuse(first_opaque(difference.found, in_objects=False))
        raise SolutionRejected(str(difference))
    if check.only_finite:
        accepted = any_finite_numbers(accepted)
    return StoredCase(arguments, outcome.answer, encode_pattern(accepted), traits)


def _outcome(check: Check, probe: Probe, solution: Runner, arguments: bytes) -> Outcome:
    seconds = solution.limits.call_seconds
    solution.clock, solution.measures = Clock(solution.limits.assignment_seconds), True

    def ask(arguments: bytes) -> Outcome:
        return solution.ask(probe, [arguments], seconds, Budget(seconds + 1))[0]

    outcome = ask(arguments)
    if check.only_determined:
        require_determined(check, ask, arguments, outcome)
    if outcome.fault:
        raise SolutionRaised(outcome.fault)
    if outcome.changed:
        raise SolutionRejected(
            f"the solution or the probe changes the argument {outcome.changed[0]}. "
            "If it may, list that under the task's `may_change`; if it must, under `in_place`"
        )
    return outcome


def _under_other_choices(
    check: Check, probe: Probe, solution: Runner, arguments: bytes, answer: Plain
) -> list[Plain] | None:
    """The solution's other answers when its free choices are made otherwise. None if they are too many."""
    if probe.is_variable:
        return []
    program, exact = Program(next(iter(solution.files))), check.options.exact
    outcomes = outcomes_of(
        solution, program, probe, arguments, every_tie=True, exact=exact, max_paths=_MAX_PATHS
    )
    if outcomes is None:
        return None
    if len(outcomes) == 1:
        return []
    same = same_as(answer, check.options.tolerance)
    answers = (_read(outcome.answer) for outcome in outcomes[1:] if not outcome.fault)
    return [other for other in answers if not same.accepts(other)]


def _accepting(answers: list[Plain], check: Check, changed: list[str]) -> Pattern:
    """`changed` are the arguments whose final values are part of each answer."""
    for answer in list(answers):
        if changed and answer.get("returned", ...) is None:
            # To hand back what was changed, as well as changing it, is no mistake.
            answers += [answer | {"returned": answer[name]} for name in changed]
    return one_of(same_as(answer, check.options.tolerance) for answer in answers)


def _read(answer: bytes) -> Plain:
    with contextlib.suppress(wire.Malformed):
        if len(answer) <= _MAX_ANSWER_BYTES:
            return wire.decode_answer(answer)
    raise Uncarried("the solution's answer is too large to be carried. Use a smaller case")


def _refuse(placeholder: Plain | None) -> None:
    if placeholder:
        raise Uncarried(
            f"the solution's answer holds {brief(placeholder)}, which cannot be carried or compared. "
            "Give the check a probe that returns data in its place, or a smaller case"
        )
