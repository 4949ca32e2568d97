"""Putting cases to the solution while its checks are drafted, to see which inputs it is made for."""

import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.authoring.checks import Check, Options
from grader.authoring.inputs import Inputs
from grader.authoring.inputs.drawing import Drawing, Impossible
from grader.authoring.judging import Unclear
from grader.child.calls import put_case
from grader.child.chance import fixed_chance
from grader.course.bank.determined import require_determined
from grader.data import wire
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.faults import fault_of
from grader.sandbox.messages import Outcome

_DRAWS = 16
_ENOUGH = 4  # of the draws. With fewer, the solution seems not to be meant for such cases


@dataclass
class Trial:
    lines: list[str]  # statements, and then the expression that gives the answer
    scope: Mapping[str, Any]
    given: list[str]
    seconds: float = 20  # for one case
    allow_nan: bool = False
    files: list[str] = field(default_factory=list)  # whose lines a fault is to list
    outcomes: list[Outcome] = field(default_factory=list)

    def answer(self, case: Mapping[str, Any]) -> Any:
        scope = {**self.scope, **dict(case)}
        exec("\n".join(self.lines[:-1]), scope)
        return eval(self.lines[-1], scope)

    def ask(self, arguments: bytes, chance: bytes | None = None) -> Outcome:
        started = time.process_time()
        try:
            with (
                fixed_chance(chance or arguments),
                np.errstate(all="warn", under="ignore"),
                warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as warned,
                cpu_limit(self.seconds),
            ):
                outcome = put_case(self.answer, arguments, self.given)
        except (Exception, SystemExit, OutOfTime) as error:
            return Outcome(fault=fault_of(error, self.files), seconds=time.process_time() - started)
        outcome.seconds = time.process_time() - started
        outcome.warned = any(issubclass(each.category, RuntimeWarning) for each in warned)
        return outcome

    def typical_seconds(self, arguments: bytes) -> float:
        code, times = compile("\n".join(self.lines), "<trial>", "exec"), []
        for _ in range(5):
            scope = {**self.scope, **wire.decode_case(arguments)}
            started = time.process_time()
            exec(code, scope)
            times.append(time.process_time() - started)
        return min(times)

    def is_determined(self, arguments: bytes, outcome: Outcome) -> bool:
        check = Check("task", "trial", "It is tried.", [{}], Options(allow_nan=self.allow_nan), "")
        try:
            require_determined(check, self.ask, arguments, outcome)
        except Unclear:
            return False
        return True

    def suits(self, inputs: Inputs) -> bool:
        """Whether enough of these cases can be graded. If so, `outcomes` has theirs too."""
        drawing = Drawing(np.random.default_rng(0), lambda strategy: None)
        usable = []
        for _ in range(_DRAWS):
            try:
                arguments = wire.encode_case(inputs.drawn(drawing))
            except Impossible:
                continue
            except Exception:  # the solution fails to work out an argument
                return False
            outcome = self.ask(arguments)
            if outcome.fault and outcome.fault.type == OutOfTime.__name__:
                return False  # such as a loop that ends only on the right sort of data
            if self.is_determined(arguments, outcome):
                usable.append(outcome)
        if len(usable) >= _ENOUGH:
            self.outcomes += usable
        return len(usable) >= _ENOUGH
