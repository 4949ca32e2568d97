"""Code that does no work, in the place of a task: which of its tests would that pass?"""

import contextlib
import copy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.data import wire
from grader.pytests.examiner import Examiner
from grader.sandbox.child.remote import ROOT, Handle

MAX_CONSTANTS = 12
Answers = dict[str, Any]  # by place, a value or an exception


class Recorder(Examiner):
    """Notes the first answer from each place, if that is data."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.answers: Answers = {}
        self.asked: set[str] = set()

    def ask(self, operation: str, number: int, args: Any, kwargs: dict[str, Any]) -> Any:
        place = self.step.place
        self.asked.add(place.rstrip("()"))
        try:
            result = super().ask(operation, number, args, kwargs)
        except Exception as error:
            self.answers.setdefault(place, error)
            raise
        if (operation == "call" or number == ROOT) and place not in self.answers:
            parts: list[Any] = []
            wire.encode(result, parts.append)
            if not any(issubclass(type(part), Handle) for part in parts):
                self.answers[place] = copy.deepcopy(result)
        return result


class Dummy(Examiner):
    def __init__(self, answers: Answers, uses: list[str], *args: Any) -> None:
        super().__init__(*args)
        self.answers, self.uses = answers, uses

    def ask(self, operation: str, number: int, args: Any, kwargs: dict[str, Any]) -> Any:
        if (place := self.step.place) not in self.answers or not (operation == "call" or number == ROOT):
            return super().ask(operation, number, args, kwargs)
        self.uses.append(place)
        if isinstance(answer := self.answers[place], Exception):
            raise answer
        return next(iter(args), None) if answer is _ITS_ARGUMENT else copy.deepcopy(answer)


_ITS_ARGUMENT = object()


def constants(recorded: list[Answers], is_own: Callable[[str], bool]) -> Iterator[Answers]:
    """`recorded` has the solution's first answers in each of the task's tests."""
    own = [{place: each[place] for place in each if is_own(place)} for each in recorded]
    everywhere = {place: answer for each in reversed(own) for place, answer in each.items()}
    yield dict.fromkeys(everywhere)
    yield {place: _blank(answer) for place, answer in everywhere.items()}
    if all(place.endswith("()") for place in everywhere):  # a variable's right answer is a constant
        yield dict.fromkeys(everywhere, _ITS_ARGUMENT)
        yield from [everywhere | each for each in own if each][:MAX_CONSTANTS]


def _blank(answer: Any) -> Any:
    with contextlib.suppress(Exception):
        if not isinstance(answer, Exception):
            return np.zeros_like(answer) if isinstance(answer, np.ndarray) else type(answer)()
    return None
