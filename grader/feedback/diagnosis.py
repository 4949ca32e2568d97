"""Naming a mistake from behaviour. An explanation must fit every public case, or none is given."""

import functools

from grader.data.pattern_codec import decode_pattern
from grader.feedback import general
from grader.feedback.catalogue import IGNORED, KnownMistake, known_mistakes
from grader.feedback.trials import Diagnosis, Trial
from grader.judge.examiner import Examiner

MIN_CASES_EACH_SIDE = 4
_decoded = functools.lru_cache(maxsize=20_000)(decode_pattern)


def diagnose(examiner: Examiner, task: str, trials: list[Trial]) -> Diagnosis | None:
    if not trials or trials[0].is_right:
        return None
    if diagnosis := general.from_faults(trials):
        return diagnosis
    fits = [(fit, mistake) for mistake in known_mistakes(examiner, task) if (fit := _fit(mistake, trials))]
    fits = [pair for pair in fits if not pair[1].id.startswith(IGNORED)] or fits
    fits.sort(key=lambda pair: -pair[0])
    # Of two explanations that both fit, only one that predicts the answers more narrowly is preferred.
    if len(fits) == 1 or (fits and fits[0][0] > fits[1][0]):
        return Diagnosis(fits[0][1].id, fits[0][1].explanation)
    return general.from_answers(trials)


def _fit(mistake: KnownMistake, trials: list[Trial]) -> float:
    """0 if the mistake does not explain the answers; more, the fewer others it would have explained too."""
    narrowness, explained = 0.0, 0
    for trial in trials:
        expectation = mistake.expectation(trial.check, trial.index)
        if expectation is None:
            continue
        if trial.is_right:
            if not expectation.may_be_right:
                return 0
        elif expectation.pattern and _decoded(expectation.pattern).accepts(trial.answer):
            explained += 1
        else:
            return 0
        narrowness += 1 / expectation.options
    return narrowness if explained else 0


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
