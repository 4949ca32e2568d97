"""Mistakes that can be recognised in any assignment, with no entry in its catalogue."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.data import wire
from grader.data.plain import KIND, Plain
from grader.feedback.trials import Diagnosis, Trial
from grader.software import PYTHON

# A relation with a free constant fits any one case, so it needs this many different wrong answers.
MIN_WITNESSES = 3
_NAMED_FACTORS = {
    math.log(2): " That is ln 2: check the base of your logarithm.",
    1 / math.log(2): " That is 1 / ln 2: check the base of your logarithm.",
    math.log10(2): " That is log10(2): check the base of your logarithm.",
    1 / math.log(10): " That is 1 / ln 10: check the base of your logarithm.",
    100: " They look like percentages.",
}

Repair = Callable[[Any, Trial], Any]


def from_faults(trials: list[Trial]) -> Diagnosis | None:
    """For failures that all have one cause which the exception itself settles."""
    faults = [trial.outcome.fault for trial in trials if not trial.is_right]
    if not faults or not all(faults) or len({(fault.type, fault.message) for fault in faults if fault}) > 1:
        return None
    fault = faults[0]
    assert fault
    if fault.type == "ForbiddenImport":
        return Diagnosis("general.forbidden_import", f"This task uses a forbidden package. {fault.message}.")
    if fault.type == "ModuleNotFoundError":
        cure = "Use only the packages that the handout allows, and hand in your helper modules too."
        return Diagnosis("general.missing_module", f"{fault.message}. {cure}")
    if fault.type == "SyntaxError":
        place = f" on line {fault.frames[-1].line} of {fault.frames[-1].file}" if fault.frames else ""
        return Diagnosis(
            "general.syntax_error", f"Python {PYTHON} cannot read your code{place}: {fault.message}."
        )
    removed = re.match(r"`np\.(\w+)` was removed|module 'numpy' has no attribute '(\w+)'", fault.message)
    if removed:
        history = "was removed in NumPy 2" if removed[1] else "does not exist in NumPy 2"
        return Diagnosis(
            "general.numpy_name", f"`np.{removed[1] or removed[2]}` {history}, which this course uses."
        )
    return None


def _missing_attribute(wrong: list[Trial]) -> Diagnosis | None:
    """One that the probe, and not the student's own code, looked for on one of their classes."""
    fault = wrong[0].outcome.fault
    if not fault or fault.frames or any(trial.outcome.fault != fault for trial in wrong):
        return None
    missing = re.fullmatch(r"'(\w+)' object has no attribute '(\w+)'", fault.message)
    if not missing or missing[1] not in wrong[0].check.task.assignment.definitions:
        return None
    text = f"Your `{missing[1]}` has no `{missing[2]}`. Is it always set, and spelt so, underscores included?"
    return Diagnosis("general.missing_attribute", text)


def from_answers(trials: list[Trial]) -> Diagnosis | None:
    wrong = [trial for trial in trials if not trial.is_right]
    if any(trial.outcome.fault for trial in wrong):
        return _missing_attribute(wrong)
    difference = wrong[0].accepted.difference(wrong[0].answer)
    assert difference
    # A probe may hand over several things. The recognisers look at the first that is wrong.
    is_bundle = isinstance(wrong[0].expected, dict) and KIND not in wrong[0].expected
    field = str(difference.path[0]) if is_bundle and difference.path else None
    subject = f"`{field}`" if field else "your answer"
    concerned = [trial for trial in trials if _has(trial.answer, field) and _has(trial.expected, field)]
    if not set(wrong) <= set(concerned):
        return None
    if len(wrong) >= MIN_WITNESSES and all(_part(trial.answer, field) is None for trial in wrong):
        extent = "every input" if len(wrong) == len(concerned) else "each input that fails"
        return Diagnosis(
            "general.none", f"On {extent}, {subject} is `None`. Is a `return` or an assignment missing?"
        )
    if all(_holds_nan(_part(trial.answer, field)) for trial in wrong):
        text = f"On each input that fails, {subject} holds NaN. Look for 0 / 0, 0 * log(0) or inf - inf."
        return Diagnosis("general.nan", text)
    if len({trial.outcome.answer for trial in wrong}) < MIN_WITNESSES:
        return None
    for id, text, repair in _relations(wrong, field):
        if all(_is_repaired(trial, field, repair) for trial in concerned):
            return Diagnosis(f"general.{id}", f"On every input we tried, {subject} {text}")
    return None


def _relations(wrong: list[Trial], field: str | None) -> Iterator[tuple[str, str, Repair]]:
    yield "sign", "is right but for its sign.", lambda found, _: -np.array(found)
    yield "complement", "is 1 minus the right one.", lambda found, _: 1 - np.array(found)
    yield (
        "transposed",
        "has the right values, with rows and columns swapped.",
        lambda found, _: _transposed(found),
    )
    yield (
        "shape",
        "has the right values in the wrong shape.",
        lambda found, trial: _reshaped(found, trial, field),
    )
    yield (
        "index",
        "gives a label's position among the sorted labels, not the label.",
        _labels_for_indices(field),
    )
    if pair := _largest_pair(wrong, field):
        found_value, expected_value = pair
        factor, offset = found_value / expected_value, found_value - expected_value
        hint = next(
            (hint for known, hint in _NAMED_FACTORS.items() if math.isclose(factor, known, rel_tol=2e-3)), ""
        )
        if factor:
            yield (
                "factor",
                f"is {factor:.4g} times the right one.{hint}",
                lambda found, _: np.array(found) / factor,
            )
        direction = "more" if offset > 0 else "less"
        yield (
            "offset",
            f"is {abs(offset):.4g} {direction} than the right one.",
            lambda found, _: np.array(found) - offset,
        )
    text = "has the right proportions, but does not sum to 1."
    yield "not_normalised", text, lambda found, _: np.array(found) / np.sum(found, axis=-1, keepdims=True)


def _is_repaired(trial: Trial, field: str | None, repair: Repair) -> bool:
    try:
        with np.errstate(all="ignore"):
            repaired = repair(_part(trial.answer, field), trial)
    except (TypeError, ValueError, IndexError, OverflowError):
        return False
    repaired = repaired.tolist() if isinstance(repaired, np.ndarray | np.generic) else repaired
    return trial.accepted.accepts(trial.answer | {field: repaired} if field else repaired)


def _transposed(found: Plain) -> Plain:
    if not isinstance(found, list):
        raise TypeError
    is_list_of_tables = np.ndim(found[0]) == 2
    return [np.array(table).T.tolist() for table in found] if is_list_of_tables else np.array(found).T


def _reshaped(found: Plain, trial: Trial, field: str | None) -> Plain:
    return np.reshape(found, np.shape(_part(trial.expected, field)))


def _labels_for_indices(field: str | None) -> Repair:
    def repair(found: Plain, trial: Trial) -> Plain:
        expected = set(np.ravel(_part(trial.expected, field)).tolist())
        for value in wire.decode_case(trial.case.arguments).values():
            is_labels = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iU"
            if is_labels and expected <= set(value.tolist()) and np.min(found) >= 0:
                return np.unique(value)[np.array(found)]
        raise ValueError

    return repair


def _largest_pair(wrong: list[Trial], field: str | None) -> tuple[float, float] | None:
    """The student's value where the right one is largest, and so least blurred by tolerances."""
    pairs: list[tuple[float, float]] = []
    for trial in wrong:
        try:
            found, expected = (
                np.array(_part(value, field), float) for value in (trial.answer, trial.expected)
            )
            pairs += zip(found.ravel().tolist(), expected.ravel().tolist(), strict=True)
        except (TypeError, ValueError):
            return None
    found_value, expected_value = max(pairs, key=lambda pair: abs(pair[1]), default=(0.0, 0.0))
    is_varied = len({round(expected, 3) for _, expected in pairs}) >= MIN_WITNESSES
    return (found_value, expected_value) if is_varied and math.isfinite(found_value) else None


def _has(answer: Plain, field: str | None) -> bool:
    return field is None or (isinstance(answer, dict) and field in answer)


def _part(answer: Plain, field: str | None) -> Plain:
    return answer if field is None else answer[field]


def _holds_nan(value: Plain) -> bool:
    if isinstance(value, list | dict):
        return any(map(_holds_nan, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and math.isnan(value)
