"""Keeping, of all the cases that were drawn, those that tell the solution from a wrong program.

The wrong programs are the task's known mistakes and its variants: the solution with one slip each.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from grader.authoring.checks import Check
from grader.authoring.judging import apply_judge
from grader.course.bank.drawing import Drawing
from grader.course.bank.format import StoredCase
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.course.known_mistakes import known_in
from grader.course.task_variants import task_variants
from grader.data import wire
from grader.data.pattern_codec import decode_pattern
from grader.sandbox.messages import Outcome, Probe
from grader.sandbox.runner import Runner
from grader.source.edits.variants import SHORTENED_INPUT
from grader.variants.messages import Program
from grader.variants.programs import outcomes_of, program_of, steps_of

Item = TypeVar("Item")

# Of 122 unseen mistakes, all were caught by cases that fail each known one three times, and 121 with twice.
_FAILURES_WANTED = 3
# Work is counted in lines run and not in seconds, so that every machine keeps the same cases.
_STEPS_A_CALL = 100  # for carrying the case and its answer
STEPS_AN_ASSIGNMENT = 1_500_000  # about two seconds
# One line can be a long call to a library, so a slow check pays for its time too.
_SLOW_SECONDS, _STEPS_IF_SLOW = 0.05, 20_000
_FIRST_LOOK = 8  # cases, by which most wrong programs have shown themselves


@dataclass(eq=False)
class CheckCases:
    """The public or the hidden cases of one check."""

    check: Check
    probe: Probe
    cases: list[StoredCase]
    drawing: Drawing | None = None
    spare: list[bytes] = field(default_factory=list)  # drawn too, and not yet known to be usable
    seconds: float = 0  # that the solution takes for a usual case


@dataclass(eq=False)
class _Search:
    """For the cases that one wrong program fails."""

    program: Program
    failures: int = 0
    tried: set[tuple[CheckCases, bytes]] = field(default_factory=set)
    needed_spare: bool = False


def wrong_programs(code: CourseCode, task: TaskConfig) -> list[Program]:
    """The likeliest first."""
    file, catalogue = code.assignment.file_of(task), known_in(code)
    texts = (catalogue.program_of(each) for each in catalogue.entries if each.task == task.id)
    variants = [each for each in task_variants(code, task) if each.kind != SHORTENED_INPUT]
    return [
        *(Program(file, text) for text in texts if text),
        *(program_of(file, each) for each in variants),
    ]


class Selection:
    """Moves spare cases into their parts."""

    def __init__(self, solution: Runner, file: str, parts: list[CheckCases], steps: int) -> None:
        self.solution, self.file = solution, file
        self.kept = [(part, case) for part in parts for case in part.cases]
        self.spare = in_turns([[(part, arguments) for arguments in part.spare] for part in parts])
        self.failed: Counter[StoredCase] = Counter()  # by how many programs
        self.spent: Counter[StoredCase] = Counter()  # steps
        self.steps_left = steps
        self.pattern_of = functools.cache(decode_pattern)
        self.steps: dict[StoredCase, int] = {}

    def add_cases_against(self, programs: list[Program]) -> list[Program]:
        """Returns the programs that needed a spare case, or that no case has failed."""
        if not self.spare:
            return programs
        searches = [_Search(program) for program in programs]
        # All get a first look before any gets a long one, since a variant that is right takes longest.
        every = len(self.kept) + len(self.spare)
        for failures, most in [(1, _FIRST_LOOK), (1, 4 * _FIRST_LOOK), (1, every), (_FAILURES_WANTED, every)]:
            for search in sorted(searches, key=lambda search: -len(search.tried)):
                self.go_on(search, failures, most)
        return [each.program for each in searches if each.needed_spare or not each.failures]

    def go_on(self, search: _Search, failures: int, most: int) -> None:
        """Until it has failed so many cases, or been tried on `most`."""
        for part, case, is_spare in self.candidates():
            if search.failures and len(search.tried) == 1:
                return  # it failed the first case that it met, so its slip is no rare one
            if search.failures >= failures or len(search.tried) >= most or self.steps_left < 0:
                return
            if (part, case.arguments) in search.tried:
                continue
            search.tried.add((part, case.arguments))
            if self.fails(search.program, part, case):
                search.failures += 1
                self.failed[case] += 1
                if is_spare:
                    self.keep(part, case)
                    search.needed_spare = True

    def candidates(self) -> Iterator[tuple[CheckCases, StoredCase, bool]]:
        """The kept cases, those first that have failed most programs for their cost, and then the spare."""
        for part, case in sorted(self.kept, key=lambda pair: -self.failures_for_cost(pair[1])):
            yield part, case, False
        for part, arguments in self.spare:
            assert part.drawing
            spare = None if arguments in part.drawing.taken else part.drawing.usable(arguments)
            if spare:
                yield part, spare, True

    def failures_for_cost(self, case: StoredCase) -> float:
        """A case that has not been tried counts as one failure, at the cost of a call and of its size."""
        return (self.failed[case] + 1) / (self.spent[case] + _STEPS_A_CALL + len(case.arguments))

    def keep(self, part: CheckCases, case: StoredCase) -> None:
        assert part.drawing
        part.drawing.take(case.arguments)
        part.cases.append(case)
        self.kept.append((part, case))

    def fails(self, program: Program, part: CheckCases, case: StoredCase) -> bool:
        if case not in self.steps:
            self.steps[case] = _STEPS_A_CALL + steps_of(self.solution, self.file, part.probe, case.arguments)
            self.steps[case] += _STEPS_IF_SLOW * int(part.seconds / _SLOW_SECONDS)
        self.steps_left -= self.steps[case]
        self.spent[case] += self.steps[case]
        outcomes = outcomes_of(self.solution, program, part.probe, case.arguments)
        return not (outcomes and self.is_right(part.check, case, outcomes[0]))

    def is_right(self, check: Check, case: StoredCase, outcome: Outcome) -> bool:
        if outcome.fault or outcome.changed:
            return False
        if outcome.answer == case.answer:
            return True
        try:
            answer = wire.decode_answer(outcome.answer)
            if case.accepted:
                return self.pattern_of(case.accepted).accepts(answer)
            assert check.judge
            with np.errstate(all="ignore"):
                apply_judge(check.judge, wire.decode_case(case.arguments), answer)
        except Exception:  # a judge may raise anything on a wrong answer
            return False
        return True


def in_turns(lists: list[list[Item]]) -> list[Item]:
    """The first item of each list, then the second of each, and so on."""
    return [item for turn in itertools.zip_longest(*lists) for item in turn if item is not None]
