"""Turning a case into a stored one, if it is fit for grading."""

import contextlib
import io

import numpy as np

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear, Untestable, Wrong, require
from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import pattern, same_as
from grader.sandbox.child.calls import Call, put_case


class SolutionRejected(Exception):
    """The solution fails a case of its own check."""


def admit(check: Check, solve: Call, arguments: bytes, given: list[str]) -> StoredCase:
    """Raises Unclear if the case may not be used."""
    options, case = check.options, wire.decode_case(arguments)
    require(options.legal is None or options.legal(case), "`legal` refuses it")
    with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
        accepted = (
            pattern(options.accept(case), options.tolerance) if options.accept and not check.judge else None
        )
        outcome = put_case(solve, arguments, given)
    if outcome.changed:
        raise SolutionRejected(f"the solution or the probe changes the argument {outcome.changed[0]}")
    answer = wire.decode_answer(outcome.answer)
    traits = sorted(options.traits(case)) if options.traits else []
    if check.judge:
        try:
            check.judge(case, answer)
        except Untestable as error:
            raise Unclear(f"the solution's model is untestable ({error})") from None
        except Wrong as wrong:
            raise SolutionRejected(str(wrong)) from None
        return StoredCase(arguments, outcome.answer, None, traits)
    accepted = accepted or same_as(answer, options.tolerance)
    if difference := accepted.difference(answer):
        raise SolutionRejected(str(difference))
    return StoredCase(arguments, outcome.answer, encode_pattern(accepted), traits)
