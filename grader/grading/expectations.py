"""What a wrong program answers on each case, as far as that is known."""

import functools

from grader.course.bank.format import Expectation
from grader.grading.suite import LoadedCheck, LoadedTask
from grader.grading.trials import has_patterns

VARIANT = "general.variant."  # the start of the id of a variant, which ends in its kind of edit


class WrongProgram:
    """This base serves a kit, which has no code to run, and holds the answers to its public cases."""

    def __init__(self, id: str, explanation: str) -> None:
        self.id, self.explanation = id, explanation
        self.is_variant = id.startswith(VARIANT)
        self.is_broken = False
        self.known: dict[tuple[LoadedCheck, int], Expectation | None] = {}  # by the check and its case

    def expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        """None where it is not known, as when there are too many ways to break the ties."""
        return self.known.get((check, index))

    def own_expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        """With ties broken as the program itself breaks them, which takes one run and not many."""
        return self.expectation(check, index)


@functools.cache
def stored_programs(task: LoadedTask) -> list[WrongProgram]:
    programs = []
    for stored in task.stored.mistakes:
        program = WrongProgram(stored.id, stored.explanation)
        for check in public_checks(task):
            for index, expectation in enumerate(stored.expectations.get(check.name, [])):
                program.known[check, index] = expectation
        programs.append(program)
    return programs


def public_checks(task: LoadedTask) -> list[LoadedCheck]:
    """Those on which a kit holds the answers of wrong programs."""
    return [check for check in task.checks if has_patterns(check) and not check.hidden]
