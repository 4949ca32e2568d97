"""Mistakes that can be recognised in any assignment, with no entry in its catalogue."""

import itertools
import math
import re
from collections.abc import Callable

from grader.data import wire
from grader.data.plain import KIND, Plain
from grader.feedback.evidence import judged_part
from grader.feedback.pairs import Pair
from grader.feedback.relations import MIN_WITNESSES, relations
from grader.feedback.trials import Diagnosis, Trial
from grader.sandbox.child.calls import is_about_raising

MAX_FIELDS = 8  # a larger dict is one answer, not several
_BINCOUNT_REFUSES = r"Cannot cast array data|.* must have no negative elements"
_CARET_REFUSES = r"unsupported operand type\(s\) for \^=?: .*'float'|ufunc 'bitwise_xor' not supported"
_RETURNS_SELF = re.compile(r"(fit_)?return(s|ed)_self")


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
    if unknown := fault.type == "NameError" and re.match(r"name '(\w+)' is not defined", fault.message):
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
    if any(is_about_raising(trial.expected) for trial in wrong):
        return None  # the failure's own message says all
    # A probe may hand over several things. If only one of them is wrong, the diagnosis is about that one.
    bundles = (t.expected for t in wrong if isinstance(t.expected, dict) and KIND not in t.expected)
    for field in [*(key for key in list(next(bundles, {}))[:MAX_FIELDS] if isinstance(key, str)), None]:
        pairs = (_pair(trial, field) for trial in wrong if _has(trial, field))
        if all(pair.accepts(pair.right) for pair in pairs) and (diagnosis := _of_part(trials, field)):
            return diagnosis
    return None


def _of_part(trials: list[Trial], field: str | None) -> Diagnosis | None:
    """About this field of the answers that have it, and about the whole of any others."""
    misses = [trial for trial in trials if not trial.is_right]
    subject = f"`{field}`" if all(_has(trial, field) for trial in misses) else "your answer"
    wrong = [_pair(trial, field) for trial in misses]
    is_always = len(wrong) == len(trials)
    if (is_always or len(wrong) >= MIN_WITNESSES) and all(pair.found is None for pair in wrong):
        extent = "every input" if is_always else "each input that fails"
        return Diagnosis(
            "general.none", f"On {extent}, {subject} is `None`. Is a `return` or an assignment missing?"
        )
    if all(_holds(math.isnan, pair.found) and not _holds(math.isnan, pair.right) for pair in wrong):
        text = f"On each input that fails, {subject} holds NaN. Look for 0 / 0, 0 * log(0) or inf - inf."
        return Diagnosis("general.nan", text)
    # A few small whole numbers stand in all sorts of relations by chance.
    is_telling = is_always and any(has_fraction(pair.right) for pair in wrong)
    # Another probe asks another question. And a right answer of None, for "nothing found", has no parts.
    probes = {trial.check.probe for trial in misses}
    passes = [t for t in trials if t.is_right and t.check.probe in probes and t.answer is not None]
    has_varied = len({trial.outcome.answer for trial in [*misses, *passes]}) >= MIN_WITNESSES
    if not (is_telling or (has_varied and len(misses) >= MIN_WITNESSES)):
        return None
    extent = "every input we tried" if len(wrong) + len(passes) == len(trials) else "each input that fails"
    for relation in relations(wrong):
        if all(map(relation.holds, itertools.chain(wrong, (_pair(trial, field) for trial in passes)))):
            return Diagnosis(f"general.{relation.id}", f"On {extent}, {subject} {relation.text}")
    return None


def _pair(trial: Trial, field: str | None) -> Pair:
    arguments = dict(wire.decode_case(trial.case.arguments))
    if not _has(trial, field):
        return Pair(
            judged_part(trial.answer, trial.accepted),
            judged_part(trial.expected, trial.accepted),
            arguments,
            trial.accepted.accepts,
        )
    answer = trial.answer
    return Pair(
        answer[field],
        trial.expected[field],
        arguments,
        lambda part: trial.accepted.accepts(answer | {field: part}),
    )


def _has(trial: Trial, field: str | None) -> bool:
    return field is not None and all(
        isinstance(answer, dict) and field in answer for answer in (trial.answer, trial.expected)
    )


def has_broken_down(trial: Trial) -> bool:
    """Whether its numbers have overflowed, or underflowed to 0."""
    if fault := trial.outcome.fault:
        return fault.type in ("ZeroDivisionError", "OverflowError", "FloatingPointError")
    return _holds(
        lambda number: not math.isfinite(number) or 0 < abs(number) < 1e-300, trial.answer
    ) or _has_zero_row(trial.answer)


def _has_zero_row(value: Plain) -> bool:
    parts = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return bool(parts) and (
        all(type(part) is float and not part for part in parts) or any(map(_has_zero_row, parts))
    )


def has_fraction(value: Plain) -> bool:
    """Such a value is seldom hit by chance."""
    return _holds(lambda number: math.isfinite(number) and not (2 * number).is_integer(), value)


def _holds(test: Callable[[float], bool], value: Plain) -> bool:
    if isinstance(value, list | dict):
        return any(_holds(test, part) for part in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and test(value)
