"""Whether an answer is too precise to be hit by chance, or by guessing."""

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.plain import Plain
from grader.grading.suite import LoadedCheck


def is_precise(check: LoadedCheck, case: StoredCase) -> bool:
    """It is if the check refuses the right answer rounded to three digits."""
    accepted = check.pattern(case)
    return accepted is not None and not accepted.accepts(_rounded(wire.decode_answer(case.answer)))


def _rounded(value: Plain) -> Plain:
    if isinstance(value, dict):
        return {key: _rounded(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_rounded(part) for part in value]
    return float(f"{value:.3g}") if isinstance(value, float) and not value.is_integer() else value
