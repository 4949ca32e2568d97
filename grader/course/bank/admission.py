"""Turning a case into a stored one, if it is fit for grading."""

import contextlib
import io
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear, Untestable, Wrong, apply_judge, require
from grader.course.bank.determined import require_determined
from grader.course.bank.format import StoredCase
from grader.course.config import AssignmentConfig
from grader.course.limits import Needs, for_the_solution
from grader.course.location import Course
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import one_of, pattern, same_as
from grader.data.plain_types import Plain, first_opaque
from grader.data.show import brief
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.child.calls import bind, put_case
from grader.sandbox.child.messages import MAX_REPLY_BYTES, Fault, Outcome, Probe
from grader.sandbox.launcher import open_launcher, settings_for
from grader.sandbox.runner import Runner

_AMPLE_SECONDS = 1e6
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
        runner.clock, runner.measures = Clock(_AMPLE_SECONDS), True
        yield runner


def solver(code: Any, probe: Probe) -> Any:
    return probe, bind(probe, code.solution)


def admit(check: Check, solve: Any, arguments: bytes, given: list[str], in_place: Any) -> StoredCase:
    solution: Any = SimpleNamespace(
        limits=SimpleNamespace(call_seconds=1), ask=lambda *_: [put_case(solve[1], arguments, given)]
    )
    return stored_case(check, solve[0], solution, arguments)


def stored_case(
    check: Check, probe: Probe, solution: Runner, arguments: bytes, needs: Needs | None = None
) -> StoredCase:
    """Raises Unclear if the case may not be used."""
    options, case = check.options, wire.decode_case(arguments)
    require(options.legal is None or options.legal(case), "`legal` refuses it")
    with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
        accepted = (
            pattern(options.accept(case), options.tolerance) if options.accept and not check.judge else None
        )
    seconds = solution.limits.call_seconds

    def ask(arguments: bytes) -> Outcome:
        return solution.ask(probe, [arguments], seconds, Budget(seconds + 1))[0]

    outcome = ask(arguments)
    if check.only_determined:
        require_determined(check, ask, arguments, outcome)
    if outcome.fault:
        raise SolutionRaised(outcome.fault)
    if needs:
        needs.note(outcome.seconds)
    if outcome.changed:
        raise SolutionRejected(
            f"the solution or the probe changes the argument {outcome.changed[0]}. "
            "If it may, list that under the task's `may_change`; if it must, under `in_place`"
        )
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
    if accepted is None:
        _refuse(first_opaque(answer))
        accepted = same_as(answer, options.tolerance)
        if (changed := [name for name in probe.in_place if name in case]) and answer.get(
            "returned", ...
        ) is None:
            # To hand back what was changed, as well as changing it, is no mistake.
            also = (same_as(answer | {"returned": answer[name]}, options.tolerance) for name in changed)
            accepted = one_of([accepted, *also])
    if difference := accepted.difference(answer):
        _refuse(first_opaque(difference.found, in_objects=False))
        raise SolutionRejected(str(difference))
    return StoredCase(arguments, outcome.answer, encode_pattern(accepted), traits)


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
