"""A task's first check: the likeliest inputs on which the solution works, found by trying them."""

import contextlib
import io
import itertools
import re
import warnings
from collections.abc import Iterator, Sized
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.course.bank.examples import at_the_bounds, rounds, simplest
from grader.data import wire
from grader.kit.release.text_files import fill
from grader.sandbox.child.calls import put_case
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.scaffold.guesses import LEFT_OUT
from grader.scaffold.parameters import GENERATOR, Parameter, call_of, likeliest, parameters_of
from grader.scaffold.survey import FIT_NAMES, Found, Survey

MAX_ATTEMPTS = 60
SAMPLE = 150  # more than a task gets by default
SECONDS_A_CASE = 0.5
_DATA_PACKAGES = ("builtins", "collections", "datetime", "decimal", "fractions", "numpy", "pandas")


@dataclass
class Draft:
    task: Found
    inputs: dict[str, str] = field(default_factory=dict)  # source, by the key of the case
    calls: list[str] = field(default_factory=list)  # for a method: the constructor, any `fit`, then itself
    attributes: list[str] = field(default_factory=list)  # by which a `fit` is judged
    in_place: list[str] = field(default_factory=list)
    count: int | None = None
    problem: str | None = None
    form: tuple[str, str] | None = None  # for a variable: a rule and a probe that do not give its value away

    @property
    def is_fit(self) -> bool:
        return bool(self.task.owner) and self.task.name in FIT_NAMES

    @property
    def probe(self) -> str | None:
        """Where the task's own call, with the case's values, will not do."""
        if self.is_fit and not self.attributes:  # its state is private, so only its methods can show a fault
            return f"{self.calls[0]}.{self.calls[1]}\nTrue"
        return self.calls[0] if not self.task.owner and self.calls and GENERATOR in self.calls[0] else None

    @property
    def strategy(self) -> str:
        """The source of a function that draws its cases."""
        words = set(re.findall(r"\w+", " ".join(self.inputs.values())))
        return fill("strategy.py", id=self.task.id, inputs=self.inputs, words=words).decode()


class Drafter:
    def __init__(self, survey: Survey, scope: dict[str, Any], given: list[str]) -> None:
        """`scope` holds the solution's definitions."""
        self.survey, self.scope, self.given = survey, {"np": np} | scope, given

    def draft(self, task: Found) -> Draft:
        if task.is_variable:
            if not self.is_data(value := self.scope[task.name]):
                return Draft(task, problem="it is not plain data")
            return Draft(task, form=_form(task.name, value))
        steps = [
            *([self.survey.method(task.owner, "__init__")] if task.owner else []),
            *filter(None, [task.fit]),
            task,
        ]
        parameters: list[list[Parameter]] = []
        for step in steps:
            parameters.append(parameters_of(step, {p.key for earlier in parameters for p in earlier}))
        flat = [parameter for each in parameters for parameter in each]
        tried = []
        for choice in itertools.islice(likeliest([len(p.guesses) for p in flat]), MAX_ATTEMPTS):
            inputs = {
                p.key: p.guesses[at] for p, at in zip(flat, choice, strict=True) if p.guesses[at] != LEFT_OUT
            }
            names = (
                [task.owner.name, *(step.name for step in steps[1:] if step)] if task.owner else [task.name]
            )
            draft = Draft(
                task, inputs, [call_of(*pair, inputs) for pair in zip(names, parameters, strict=True)]
            )
            is_telling = self.try_out(draft)
            tried.append(draft)
            if is_telling or sum(not each.problem for each in tried) == 3:
                return draft if is_telling else next(each for each in tried if not each.problem)
        return next((draft for draft in tried if not draft.problem), tried[0])

    def try_out(self, draft: Draft) -> bool:
        """Fills in what running it shows. Returns whether the solution works, and its answers vary."""
        cases, answers, changed = set(), set(), set()
        try:
            for case in self.cases(draft):
                cases.add(arguments := wire.encode_case(case))
                with _watched():
                    outcome = put_case(lambda case: self.answer(draft, case), arguments, self.given)
                answers.add(outcome.answer)
                changed.update(outcome.changed)
        except (Exception, SystemExit, OutOfTime) as error:
            draft.problem = _described(error)
            return False
        draft.in_place = sorted(changed)
        draft.count = max(1, len(cases) // 3) if draft.inputs and len(cases) < 0.8 * SAMPLE else None
        return len(answers) > 1 or bool(changed) or not draft.inputs or draft.is_fit

    def cases(self, draft: Draft) -> Iterator[Any]:
        """As the bank draws them: the simplest, ordinary ones, then those at the bounds."""
        if not draft.inputs:
            yield {}
            return
        scope: dict[str, Any] = {}
        exec("\n".join([*imports_for([draft]), draft.strategy]), scope)
        strategy, key = scope[f"{draft.task.id}_cases"](), draft.task.id
        yield from simplest(strategy, lambda case: True, key)
        yield from itertools.islice(itertools.chain.from_iterable(rounds(strategy, 12, key)), SAMPLE)
        yield from at_the_bounds(strategy)

    def answer(self, draft: Draft, case: wire.Case) -> Any:
        first, *rest = draft.calls
        answer = model = eval(first, self.scope, dict(case))
        for call in rest:
            answer = eval(f"model.{call}", self.scope, {**case, "model": model})
        if not draft.is_fit:
            return answer
        if not draft.attributes:
            names = [name for name in self.survey.attributes_set(draft.task) if name[0] != "_"]
            names = [name for name in names if name.endswith("_")] or names
            draft.attributes = [n for n in names if hasattr(model, n) and self.is_data(getattr(model, n))]
        return {name: getattr(model, name) for name in draft.attributes}

    def is_data(self, value: object) -> bool:
        """Unlike a plot or a library's model, which two right solutions would not make alike."""
        if isinstance(value, dict | list | tuple | set):
            return all(map(self.is_data, value.values() if isinstance(value, dict) else value))
        kind = type(value)
        is_plain = kind.__module__.partition(".")[0] in _DATA_PACKAGES and not callable(value)
        return (
            is_plain and not re.search("GroupBy|Generator|RandomState", kind.__name__)
        ) or kind.__name__ in self.given


def _form(name: str, value: Any) -> tuple[str, str]:
    """It asks no more than the check of the value does, for which a list will do in an array's place."""
    own = f"student.{name}"
    if type(value).__name__ == "DataFrame":
        return (
            f"`{name}` has the right length and columns.",
            f"{{'rows': len({own}), 'columns': set({own}.columns)}}",
        )
    if np.isscalar(value):
        return f"`{name}` is a single value.", f"{own} is not None and np.ndim({own}) == 0"
    if getattr(value, "ndim", 0) > 1:
        return f"`{name}` has the right shape.", f"np.shape({own})"
    if isinstance(value, Sized) and getattr(value, "ndim", None) != 0:
        return f"`{name}` has the right length.", f"len({own})"
    return f"`{name}` has a value.", f"{own} is not None"


def imports_for(drafts: list[Draft]) -> list[str]:
    text = " ".join(draft.strategy for draft in drafts if draft.inputs)
    lines = {
        "np.": "import numpy as np",
        "pd.": "import pandas as pd",
        "st.": "from hypothesis import strategies as st",
    }
    return [line for name, line in lines.items() if name in text]


@contextlib.contextmanager
def _watched() -> Iterator[None]:
    with (
        cpu_limit(SECONDS_A_CASE),
        np.errstate(divide="raise", over="raise", invalid="raise"),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        yield


def _described(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]
