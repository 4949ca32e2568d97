"""Whether a student's answers are those of a wrong program."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from grader.course.bank.format import Expectation
from grader.data.pattern_codec import decode_pattern
from grader.grading.closest_solution import has_choices
from grader.grading.pairs import has_broken_down, has_fraction
from grader.grading.relations import MIN_WITNESSES
from grader.grading.trials import Trial
from grader.grading.wrong_programs import VARIANT, WrongProgram

# Two spellings of one mistake may part on an edge that one of them guards, or where numbers get too small.
MATCHES_FOR_EACH_EXCEPTION = 5
# Variants are many, so one is given up after this many cases that say nothing, for each that matches.
_MOST_UNKNOWN = 2
_decoded = functools.lru_cache(maxsize=20_000)(decode_pattern)


class Match(NamedTuple):
    program: WrongProgram
    matched: list[Trial]  # on which both give the same wrong answer
    escaped: int  # cases that the student gets right and the program does not
    unlike: int  # cases that both may get wrong, but differently; see `_may_differ`

    @property
    def exceptions(self) -> int:
        return self.escaped + self.unlike


def narrowness(program: WrongProgram, trials: list[Trial]) -> float:
    """More, the fewer other answers the program would have explained too."""
    expectations = (program.expectation(trial.check, trial.index) for trial in trials)
    return sum(1 / expectation.options for expectation in expectations if expectation)


def is_telling(trials: list[Trial]) -> bool:
    """Hundreds of variants raise the same exception, and some hit a few small whole numbers by chance."""
    answered = [trial for trial in trials if not trial.is_right and not trial.outcome.fault]
    return len(answered) >= MIN_WITNESSES or any(has_fraction(trial.answer) for trial in answered)


def telling_matches(programs: Iterable[WrongProgram], trials: list[Trial]) -> Iterable[Match]:
    found = matches(programs, trials) if is_telling(trials) else ()
    return (match for match in found if is_telling(match.matched))


def matches(programs: Iterable[WrongProgram], trials: list[Trial]) -> Iterable[Match]:
    """Lazily, since each program has to be run. The trials come with the wrong ones first."""
    wrong = [trial for trial in trials if not trial.is_right]
    if not wrong or all(trial.outcome.fault for trial in trials):
        return  # any slip at all can raise on every case
    loose = {trial.check.name for trial in wrong if _may_differ(trial)}
    for program in programs:
        # What it has answered for a classmate rules most programs out, with nothing run.
        known = (trial for trial in wrong if (trial.check, trial.index) in program.known)
        if any(_differs(trial, program.known[trial.check, trial.index], loose) for trial in known):
            continue
        if match := _match(program, trials, len(wrong), loose):
            yield match


def _may_differ(trial: Trial) -> bool:
    """The student's numbers break down, or a small check of an edge turns on a choice that is theirs."""
    return _has_broken_down(trial) or (trial.check.weak and has_choices(trial.check))


def _has_broken_down(trial: Trial) -> bool:
    return not trial.is_right and has_broken_down(trial.outcome.fault, trial.answer)


def _differs(trial: Trial, expectation: Expectation | None, loose: set[str]) -> bool:
    return expectation is not None and trial.check.name not in loose and not _is_same(trial, expectation)


def _agrees(trial: Trial, expectation: Expectation) -> bool:
    return expectation.may_be_right if trial.is_right else _is_same(trial, expectation)


def _is_same(trial: Trial, expectation: Expectation) -> bool:
    return expectation.pattern is not None and _decoded(expectation.pattern).accepts(trial.answer)


def _match(program: WrongProgram, trials: list[Trial], wrong: int, loose: set[str]) -> Match | None:
    """`loose` names the checks in which their wrong answers may differ."""
    escaped, unlike, unknown = 0, 0, 0
    matched: list[Trial] = []
    is_variant = program.id.startswith(VARIANT)
    for trial in trials:
        expectation = program.own_expectation(trial.check, trial.index)
        if not (expectation and _agrees(trial, expectation)):
            expectation = program.expectation(trial.check, trial.index)
        if expectation is None:
            unknown += 1
            if is_variant and unknown > _MOST_UNKNOWN * (1 + len(matched)):
                return None
            continue
        if trial.is_right:
            escaped += not expectation.may_be_right
        elif _is_same(trial, expectation):
            matched.append(trial)
        elif trial.check.name in loose:
            unlike += 1
            if is_variant and unlike > _MOST_UNKNOWN * (1 + len(matched)):
                return None
        else:
            return None
        if (escaped + unlike) * MATCHES_FOR_EACH_EXCEPTION > wrong:
            return None
    if program.is_broken or len(matched) < max(1, (escaped + unlike) * MATCHES_FOR_EACH_EXCEPTION):
        return None
    # An exception says little, so a match on exceptions alone rests on exactly which cases raise.
    if escaped and all(trial.outcome.fault for trial in matched):
        return None
    has_overflowed = any(_has_broken_down(trial) for trial in trials if trial.check.name in loose)
    if unlike and has_overflowed and sum(has_fraction(trial.answer) for trial in matched) < len(matched) / 2:
        return None
    return Match(program, matched, escaped, unlike)
