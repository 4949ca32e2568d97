"""Naming a mistake from behaviour. What a diagnosis says is true of any code that gives those answers."""

from grader.feedback import recognisers
from grader.feedback.recognisers import Diagnosis
from grader.grading.expectations import WrongProgram, stored_programs
from grader.grading.matching import Match, matches, narrowness, telling_matches
from grader.grading.no_work import is_constant
from grader.grading.suite import LoadedTask
from grader.grading.trials import Trial

_ESCAPES = "This fits every case that you fail; your code escapes it on a few others."
_UNLIKE = "This fits your answers but for a few, at the edges of what the task is given."


def diagnose(task: LoadedTask, trials: list[Trial]) -> Diagnosis | None:
    """The trials are public, since the student is shown this, and come with the wrong ones first."""
    if not trials or trials[0].is_right:
        return None
    if diagnosis := recognisers.from_faults(trials):
        return diagnosis
    if listed := _best_known_mistake(task, trials, exactly=True):
        return _of_match(listed)
    others = [trial for trial in trials if not recognisers.lacks_return_self(trial)]
    if len(others) < len(trials):
        text = f"`{task.config.function}` does not return the model. It must end with `return self`."
        if diagnosis := diagnose(task, others):
            return Diagnosis(diagnosis.id, f"{diagnosis.text} Also, {text}")
        return Diagnosis("general.return_self", text) if all(trial.is_right for trial in others) else None
    if diagnosis := recognisers.from_answers(trials):
        return diagnosis
    if listed := _best_known_mistake(task, trials, exactly=False):
        return _of_match(listed)
    if is_constant(trials):  # as are many variants, whose slips have nothing to do with it
        return None
    match = next(telling_matches(_variants(task), trials, exactly=True), None)
    return _of_match(match) if match else None


def _best_known_mistake(task: LoadedTask, trials: list[Trial], *, exactly: bool) -> Match | None:
    """Of two explanations that both fit, only one that predicts the answers more closely is preferred."""
    found = list(matches(_known_mistakes(task), trials, exactly=exactly))
    fewest = min((match.exceptions for match in found), default=0)
    found = [match for match in found if match.exceptions == fewest]
    if len(found) > 1:
        closeness = [narrowness(match.program, trials) for match in found]
        found = [match for match, own in zip(found, closeness, strict=True) if own == max(closeness)]
    return found[0] if len(found) == 1 else None


def _of_match(match: Match) -> Diagnosis:
    proviso = [_UNLIKE] if match.unlike else [_ESCAPES] if match.escaped else []
    return Diagnosis(match.program.id, " ".join([match.program.explanation, *proviso]))


def _known_mistakes(task: LoadedTask) -> list[WrongProgram]:
    if not task.course.has_solutions:
        return [program for program in stored_programs(task) if not program.is_variant]
    from grader.grading.wrong_programs import known_mistakes  # only with solutions

    return known_mistakes(task)


def _variants(task: LoadedTask) -> list[WrongProgram]:
    if not task.course.has_solutions:
        return [program for program in stored_programs(task) if program.is_variant]
    from grader.grading.wrong_programs import variants  # only with solutions

    return variants(task)
