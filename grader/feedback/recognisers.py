"""Mistakes that can be recognised in any assignment, with no entry in its catalogue."""

import math
import re
from typing import NamedTuple

from grader.grading.no_work import is_constant
from grader.grading.pairs import holds
from grader.grading.relations import MIN_WITNESSES, find_relation, has_field, pair_of, wrong_fields
from grader.grading.trials import Trial

_BINCOUNT_REFUSES = r"Cannot cast array data|.* must have no negative elements"
_CARET_REFUSES = r"unsupported operand type\(s\) for \^=?: .*'float'|ufunc 'bitwise_xor' not supported"
_RETURNS_SELF = re.compile(r"(fit_)?return(s|ed)_self")


class Diagnosis(NamedTuple):
    id: str
    text: str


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
        return Diagnosis("general.syntax_error", f"Python cannot read your code{place}: {fault.message}.")
    unknown = re.match(r"name '(\w+)' is not defined", fault.message)
    if fault.type == "NameError" and unknown:
        cure = "Is it misspelt, not imported, or set only in code that was removed or did not run?"
        return Diagnosis(
            "general.unknown_name", f"Your code uses `{unknown[1]}`, which has no value there. {cure}"
        )
    if fault.type == "TypeError" and re.match(_CARET_REFUSES, fault.message):
        text = "In Python, `^` is the exclusive or of whole numbers. A power is written `**`."
        return Diagnosis("general.caret", text)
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


def _from_exceptions(wrong: list[Trial]) -> Diagnosis | None:
    faults = [trial.outcome.fault for trial in wrong if trial.outcome.fault]
    if all(fault.message.startswith("could not convert string to float") for fault in faults) and all(
        trial.outcome.fault or _is_read_as_number(trial) for trial in wrong
    ):
        text = "Each failure comes of turning text into a number, as putting it in an array of numbers does."
        return Diagnosis("general.text_as_number", text)
    if len(faults) < len(wrong):
        return None
    if all(
        fault.frames and "bincount(" in fault.frames[-1].code and re.match(_BINCOUNT_REFUSES, fault.message)
        for fault in faults
    ):
        text = "Each failure is raised by `np.bincount`, which counts only whole numbers from 0 up."
        return Diagnosis("general.bincount", text)
    return _missing_attribute(wrong)


def _is_read_as_number(trial: Trial) -> bool:
    """Text such as "10" raises nothing, and comes back as a number."""
    found, right = trial.answer, trial.expected
    if not (isinstance(found, list) and isinstance(right, list) and len(found) == len(right)):
        return False
    return all(type(one) is float and type(other) is str for one, other in zip(found, right, strict=True))


def lacks_return_self(trial: Trial) -> bool:
    """Whether the case asks only that the method return its object, and it does not."""
    answer = trial.answer
    keys = list(answer) if not trial.is_right and isinstance(answer, dict) else []
    return len(keys) == 1 and bool(_RETURNS_SELF.fullmatch(str(keys[0]))) and answer[keys[0]] is False


def from_answers(trials: list[Trial]) -> Diagnosis | None:
    wrong = [trial for trial in trials if not trial.is_right]
    if any(trial.outcome.fault for trial in wrong):
        return _from_exceptions(wrong)
    for field in wrong_fields(trials):
        subject, pairs = _subject(wrong, field), [pair_of(trial, field) for trial in wrong]
        is_always = len(wrong) == len(trials)
        if (is_always or len(wrong) >= MIN_WITNESSES) and all(pair.found is None for pair in pairs):
            extent = "every input" if is_always else "each input that fails"
            text = f"On {extent}, {subject} is `None`. Is a `return` or an assignment missing?"
            return Diagnosis("general.none", text)
        if all(holds(math.isnan, pair.found) and not holds(math.isnan, pair.right) for pair in pairs):
            text = (
                f"On each input that fails, {subject} holds NaN. Look for 0 / 0, 0 * log(0), or an overflow."
            )
            return Diagnosis("general.nan", text)
    found = None if is_constant(trials) else find_relation(trials)  # zeros look like a fraction cut off
    if found is None:
        return None
    extent = "every input we tried" if found.is_everywhere else "each input that fails"
    text = f"On {extent}, {_subject(wrong, found.field)} {found.relation.text}"
    return Diagnosis(f"general.{found.relation.id}", text)


def _subject(wrong: list[Trial], field: str | None) -> str:
    return f"`{field}`" if all(has_field(trial, field) for trial in wrong) else "your answer"
