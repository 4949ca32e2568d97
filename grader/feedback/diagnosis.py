"""Naming a mistake from behaviour. What a diagnosis says is true of any code that gives those answers."""

import functools
from typing import NamedTuple

from grader.data.pattern_codec import decode_pattern
from grader.feedback import recognisers
from grader.feedback.general_mistakes import GENERAL
from grader.feedback.recordings import KnownMistake, known_mistakes
from grader.feedback.trials import Diagnosis, Trial
from grader.grading.suite import LoadedTask

# Two spellings of one mistake may part on an edge that one of them guards, or where numbers get too small.
MATCHES_FOR_EACH_EXCEPTION = 5
_ESCAPES = "This fits every case that you fail; your code escapes it on a few others."
_BREAKS_DOWN = "This fits your answers but for a few, on inputs where your numbers overflow or underflow."
_decoded = functools.lru_cache(maxsize=20_000)(decode_pattern)


class _Fit(NamedTuple):
    mistake: KnownMistake
    escaped: int  # cases that the student gets right and the mistake does not
    broken_down: int  # cases that both may get wrong, but differently, since the student's numbers break down
    narrowness: float  # more, the fewer other answers it would have explained too

    @property
    def rank(self) -> tuple[int, bool, float]:
        return self.escaped + self.broken_down, self.mistake.id.startswith(GENERAL), -self.narrowness

    @property
    def diagnosis(self) -> Diagnosis:
        proviso = [_BREAKS_DOWN] if self.broken_down else [_ESCAPES] if self.escaped else []
        return Diagnosis(self.mistake.id, " ".join([self.mistake.explanation, *proviso]))


def diagnose(task: LoadedTask, trials: list[Trial]) -> Diagnosis | None:
    """The trials come with the wrong ones first."""
    if not trials or trials[0].is_right:
        return None
    if diagnosis := recognisers.from_faults(trials):
        return diagnosis
    best = _best_fit(task, trials)
    if best and not (best.escaped or best.broken_down):
        return best.diagnosis
    others = [trial for trial in trials if not recognisers.lacks_return_self(trial)]
    if len(others) < len(trials):
        text = f"`{task.config.function}` does not return the model. It must end with `return self`."
        if diagnosis := diagnose(task, others):
            return Diagnosis(diagnosis.id, f"{diagnosis.text} Also, {text}")
        return Diagnosis("general.return_self", text) if all(trial.is_right for trial in others) else None
    return recognisers.from_answers(trials) or (best.diagnosis if best else None)


def _best_fit(task: LoadedTask, trials: list[Trial]) -> _Fit | None:
    """Of two explanations that both fit, only one that predicts the answers more closely is preferred."""
    if all(trial.outcome.fault for trial in trials):
        return None  # any slip at all can raise on every case
    extreme = {
        trial.check.name for trial in trials if not trial.is_right and recognisers.has_broken_down(trial)
    }
    fits = [fit for mistake in known_mistakes(task) if (fit := _fit(mistake, trials, extreme))]
    fits.sort(key=lambda fit: fit.rank)
    return fits[0] if len(fits) == 1 or (fits and fits[0].rank < fits[1].rank) else None


def _fit(mistake: KnownMistake, trials: list[Trial], extreme: set[str]) -> _Fit | None:
    """`extreme` names the checks in which the student's numbers break down."""
    narrowness, escaped, wrong = 0.0, 0, sum(not trial.is_right for trial in trials)
    matched: list[Trial] = []
    broken_down: list[Trial] = []
    for trial in trials:
        expectation = mistake.expectation(trial.check, trial.index)
        if expectation is None:
            continue
        if trial.is_right:
            escaped += not expectation.may_be_right
        elif expectation.pattern and _decoded(expectation.pattern).accepts(trial.answer):
            matched.append(trial)
        elif trial.check.name in extreme:
            broken_down.append(trial)
        else:
            return None
        if (escaped + len(broken_down)) * MATCHES_FOR_EACH_EXCEPTION > wrong:
            return None
        narrowness += 1 / expectation.options
    if mistake.is_broken or len(matched) < max(1, (escaped + len(broken_down)) * MATCHES_FOR_EACH_EXCEPTION):
        return None
    # An exception says little, so the hint for one rests on exactly which cases raise it.
    if escaped and all(trial.outcome.fault for trial in matched):
        return None
    if broken_down and sum(recognisers.has_fraction(trial.answer) for trial in matched) < len(matched) / 2:
        return None
    return _Fit(mistake, escaped, len(broken_down), narrowness)
