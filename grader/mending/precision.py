"""Whether an answer is too precise to be hit by chance, or by guessing."""

import copy

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.plain import Plain
from grader.grading.suite import LoadedCheck


def is_precise(check: LoadedCheck, case: StoredCase, margin: float) -> bool:
    """It is if the check refuses the right answer with its long fractions larger by that share."""
    accepted = check.pattern(case)
    return accepted is not None and not accepted.accepts(_nudged(wire.decode_answer(case.answer), margin))


def _nudged(value: Plain, margin: float) -> Plain:
    if isinstance(value, dict):
        return {key: _nudged(part, margin) for key, part in value.items()}
    if isinstance(value, list):
        nudged = copy.copy(value)  # a table keeps its labels
        nudged[:] = [_nudged(part, margin) for part in value]
        return nudged
    return (1 + margin) * value if isinstance(value, float) and round(value, 2) != value else value
