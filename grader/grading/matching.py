"""Whether a student's answers are those of a wrong program."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.course.bank.format import Expectation
from grader.data.pattern_codec import decode_pattern
from grader.grading.expectations import WrongProgram
from grader.grading.pairs import has_broken_down, has_fraction
from grader.grading.relations import MIN_WITNESSES
from grader.grading.trials import Trial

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


def telling_matches(
    programs: Iterable[WrongProgram], trials: list[Trial], *, exactly: bool = False
) -> Iterator[Match]:
    if is_telling(trials):
        for match in matches(programs, trials, exactly=exactly):
            if is_telling(match.matched):
                yield match


def matches(
    programs: Iterable[WrongProgram], trials: list[Trial], *, exactly: bool = False
) -> Iterator[Match]:
    """Lazily, since each program has to be run. `exactly` allows no exception."""
    if all(trial.is_right for trial in trials) or all(trial.outcome.fault for trial in trials):
        return  # any slip at all can raise on every case
    matcher = _Matcher(trials, exactly)
    for program in programs:
        match = matcher.match(program)
        if match:
            yield match


class _Matcher:
    """Compares one student's answers with one program after another, in as few runs as it can."""

    def __init__(self, trials: list[Trial], exactly: bool) -> None:
        self.wrong = [trial for trial in trials if not trial.is_right]
        # Their order changes no verdict, so one that tells against a program is moved to the front.
        self.right = [trial for trial in trials if trial.is_right]
        # The checks in which the student's wrong answers may differ from those of a matching program.
        self.loose = {trial.check.name for trial in self.wrong if _may_differ(trial)}
        self.strict = [trial for trial in self.wrong if trial.check.name not in self.loose]
        self.last_to_differ: Trial | None = None
        self.most_exceptions = 0 if exactly else len(self.wrong) // MATCHES_FOR_EACH_EXCEPTION

    def match(self, program: WrongProgram) -> Match | None:
        if self.is_soon_ruled_out(program):
            return None
        escaped, unlike, unknown = 0, 0, 0
        matched: list[Trial] = []
        for trial in self.wrong + self.right:
            expectation = _expectation(program, trial)
            if expectation is None:
                unknown += 1
            elif trial.is_right:
                if not expectation.may_be_right:
                    escaped += 1
                    self.right.remove(trial)
                    self.right.insert(0, trial)
            elif _is_same(trial, expectation):
                matched.append(trial)
            elif trial.check.name in self.loose:
                unlike += 1
            else:
                self.last_to_differ = trial
                return None
            if escaped + unlike > self.most_exceptions:
                return None
            if program.is_variant and max(unknown, unlike) > _MOST_UNKNOWN * (1 + len(matched)):
                return None
        match = Match(program, matched, escaped, unlike)
        return match if self.is_convincing(match) else None

    def is_soon_ruled_out(self, program: WrongProgram) -> bool:
        """By what it has answered for a classmate, or by the case that ruled out the last program."""
        for trial in self.strict:
            if trial is self.last_to_differ or (trial.check, trial.index) in program.known:
                expectation = _expectation(program, trial)
                if expectation and not _is_same(trial, expectation):
                    return True
        return False

    def is_convincing(self, match: Match) -> bool:
        matched = match.matched
        if match.program.is_broken or len(matched) < max(1, match.exceptions * MATCHES_FOR_EACH_EXCEPTION):
            return False
        # A fault says little, so a match on faults alone rests on exactly which cases raise.
        if match.escaped and all(trial.outcome.fault for trial in matched):
            return False
        if match.unlike and any(map(_has_broken_down, self.wrong)):
            return sum(has_fraction(trial.answer) for trial in matched) >= len(matched) / 2
        return True


def _expectation(program: WrongProgram, trial: Trial) -> Expectation | None:
    """Other ways to break the ties are tried only if the program's own does not agree with the student."""
    own = program.own_expectation(trial.check, trial.index)
    if own and (own.may_be_right if trial.is_right else _is_same(trial, own)):
        return own
    return program.expectation(trial.check, trial.index)


def _is_same(trial: Trial, expectation: Expectation) -> bool:
    return expectation.pattern is not None and _decoded(expectation.pattern).accepts(trial.answer)


def _may_differ(trial: Trial) -> bool:
    """The student's numbers break down, or a small check of an edge turns on a choice that is theirs."""
    return _has_broken_down(trial) or (trial.check.weak and trial.check.has_choices)


def _has_broken_down(trial: Trial) -> bool:
    return has_broken_down(trial.outcome.fault, trial.answer)
