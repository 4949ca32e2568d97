"""Naming a mistake from behaviour. An explanation must give every wrong answer, or none is given."""

import functools
from typing import NamedTuple

from grader.data.pattern_codec import decode_pattern
from grader.feedback import recognisers
from grader.feedback.catalogue import IGNORED
from grader.feedback.recordings import KnownMistake, known_mistakes
from grader.feedback.trials import Diagnosis, Trial
from grader.grading.suite import LoadedTask

MIN_CASES_EACH_SIDE = 4
# Real code often treats an edge apart, and so escapes its own mistake there.
EXPLAINED_FOR_EACH_SPARED = 5
_SOME_SPARED = "This fits every case that you fail; your code escapes it on a few others."
_decoded = functools.lru_cache(maxsize=20_000)(decode_pattern)


class _Fit(NamedTuple):
    mistake: KnownMistake
    spared: int  # cases that the student gets right and the mistake does not
    narrowness: float  # more, the fewer other answers it would have explained too


def diagnose(task: LoadedTask, trials: list[Trial]) -> Diagnosis | None:
    if not trials or trials[0].is_right:
        return None
    if diagnosis := recognisers.from_faults(trials):
        return diagnosis
    fits = [fit for mistake in known_mistakes(task) if (fit := _fit(mistake, trials))]
    if exact := _best([fit for fit in fits if not fit.spared]):
        return Diagnosis(exact.id, exact.explanation)
    if diagnosis := recognisers.from_answers(trials):
        return diagnosis
    if nearly := _best(fits):
        return Diagnosis(nearly.id, f"{nearly.explanation} {_SOME_SPARED}")
    return None


def _best(fits: list[_Fit]) -> KnownMistake | None:
    """Of two explanations that both fit, only one that predicts the answers more closely is preferred."""

    def rank(fit: _Fit) -> tuple[int, bool, float]:
        return fit.spared, fit.mistake.id.startswith(IGNORED), -fit.narrowness

    ranked = sorted(fits, key=rank)
    is_clear = len(ranked) == 1 or (ranked and rank(ranked[0]) < rank(ranked[1]))
    return ranked[0].mistake if is_clear else None


def _fit(mistake: KnownMistake, trials: list[Trial]) -> _Fit | None:
    """The trials come with the wrong ones first."""
    narrowness, explained, spared = 0.0, 0, 0
    for trial in trials:
        expectation = mistake.expectation(trial.check, trial.index)
        if expectation is None:
            continue
        if not trial.is_right:
            if not (expectation.pattern and _decoded(expectation.pattern).accepts(trial.answer)):
                return None
            explained += 1
        elif not expectation.may_be_right:
            spared += 1
        if spared * EXPLAINED_FOR_EACH_SPARED > explained:
            return None
        narrowness += 1 / expectation.options
    return _Fit(mistake, spared, narrowness) if explained and not mistake.is_broken else None


def observe(trials: list[Trial]) -> list[str]:
    """A trait of the cases that separates the failures from the passes."""
    wrong = [set(trial.case.traits) for trial in trials if not trial.is_right]
    right = [set(trial.case.traits) for trial in trials if trial.is_right]
    if min(len(wrong), len(right)) < MIN_CASES_EACH_SIDE:
        return []
    passes_with = {
        trait: sum(trait in traits for traits in right) for trait in sorted(set.intersection(*wrong))
    }
    if not passes_with:
        return []
    trait = min(passes_with, key=passes_with.__getitem__)
    # The chance that so many failures, picked at random, would all have the trait.
    coincidence = ((len(wrong) + passes_with[trait]) / len(trials)) ** len(wrong)
    if passes_with[trait] == 0:
        return [f"On the public cases, it fails exactly when {trait}."]
    return [f"On the public cases, it fails only when {trait}."] if coincidence < 0.01 else []
