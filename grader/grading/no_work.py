"""Answers that take no work: a constant, or an argument handed back."""

from collections import Counter

from grader.data import wire
from grader.data.patterns import pattern
from grader.data.plain import Plain
from grader.grading.trials import Trial, judged_part

# Code counts as a constant, or as handing an argument back, even if it treats a few edges apart.
_NEARLY_ALWAYS = 0.8


def is_constant(trials: list[Trial]) -> bool:
    """An array that is full of one value counts as that value."""
    answered = [trial for trial in trials if not trial.outcome.fault]
    answered = [trial for trial in answered if not trial.check.weak] or answered
    found = [_essence(_own_part(trial)) for trial in answered]
    if not found:
        return False
    constant = Counter(found).most_common(1)[0][0]
    elsewhere = [
        own == constant
        for own, trial in zip(found, answered, strict=True)
        if _essence(judged_part(trial.expected, trial.accepted)) != constant
    ]
    return sum(elsewhere) >= _NEARLY_ALWAYS * len(elsewhere) > 0


def _own_part(trial: Trial) -> Plain:
    """A test also calls other tasks, whose right answers are no sign of work in this one."""
    found, right = trial.answer, trial.expected
    is_several = isinstance(found, list) and isinstance(right, list) and len(found) == len(right)
    if is_several and not trial.is_right and trial.check in trial.check.task.guides:
        return [own for own, wanted in zip(found, right, strict=True) if not _equals(own, wanted)]
    return judged_part(found, trial.accepted)


def _essence(value: Plain) -> object:
    """It is hashable, and is the same for values that differ only by rounding."""
    if isinstance(value, float):
        return float(f"{value:.6g}") if value == value else "nan"
    if isinstance(value, list | dict):
        parts = tuple(map(_essence, value.values() if isinstance(value, dict) else value))
        return parts[0] if len(set(parts)) == 1 else parts
    return value if isinstance(value, int | str) else repr(value)


def hands_back_an_argument(trials: list[Trial]) -> bool:
    wrong = [trial for trial in trials if not trial.is_right and not trial.outcome.fault]
    if 2 * len(wrong) < len(trials):
        return False
    handed_back: Counter[str] = Counter()
    for trial in wrong:
        answer = judged_part(trial.answer, trial.accepted)
        parts = list(answer.values()) if isinstance(answer, dict) and len(answer) == 1 else []
        for name, value in dict(wire.decode_case(trial.case.arguments)).items():
            handed_back[name] += any(_equals(part, value) for part in [answer, *parts])
    return any(count >= _NEARLY_ALWAYS * len(wrong) for count in handed_back.values())


def _equals(answer: Plain, argument: object) -> bool:
    try:
        return pattern(argument).accepts(answer)
    except (TypeError, ValueError):  # no answer could hold such a value
        return False
