"""What each known mistake does on the public cases, worked out on demand."""

import ast
import contextlib
import functools
import io
from collections.abc import Callable
from functools import cached_property
from types import ModuleType
from typing import Protocol

import numpy as np

from grader.authoring.mistakes import Mistake
from grader.bank.model import Expectation, StoredCheck
from grader.course.slicing import find_function
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import one_of, pattern
from grader.data.plain import KIND, Plain
from grader.errors import UsageError
from grader.feedback.cpu_limit import OutOfTime, cpu_limit
from grader.feedback.evidence import judged_part
from grader.feedback.ties import TieBreaker
from grader.judge.examiner import Examiner
from grader.probing.calls import Call, bind, module_from, put_case


def raised(error_type: str) -> Plain:
    """An exception, in the form of an answer."""
    return {KIND: "raised", "type": error_type}


class KnownMistake(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def explanation(self) -> str: ...

    def expectation(self, check: StoredCheck, index: int) -> Expectation | None: ...


class Variant:
    def __init__(
        self, examiner: Examiner, mistake: Mistake, adapt: Callable[[ModuleType], None] | None = None
    ) -> None:
        self.examiner, self.mistake, self.adapt = examiner, mistake, adapt
        self.id, self.explanation = mistake.id, mistake.explanation
        self.ties = TieBreaker()
        self.known: dict[tuple[str, int], Expectation | None] = {}

    @cached_property
    def module(self) -> ModuleType:
        solution = self.examiner.course.solution(self.examiner.assignment)
        with self.examiner.code.blaming_the_author(f"In the mistake declared at {self.mistake.declared_at}."):
            module = module_from(self.mistake.apply(solution), self.id)
        self.ties.install(vars(module))
        if self.adapt:
            self.adapt(module)
        return module

    def expectation(self, check: StoredCheck, index: int) -> Expectation | None:
        if (check.name, index) not in self.known:
            self.known[check.name, index] = self.work_out(check, index)
        return self.known[check.name, index]

    def work_out(self, check: StoredCheck, index: int) -> Expectation | None:
        examiner, task, case = self.examiner, self.mistake.task, check.cases[index]
        call = bind(examiner.probe(task, check), self.module)
        with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
            answers = self.ties.every_answer(lambda: self.answer(call, case.arguments))
        if answers is None:
            return None
        right, approach = examiner.pattern(case), examiner.code.checks[task][check.name].approach
        assert right
        distinct = [wire.decode_answer(answer) for answer in dict.fromkeys(answers)]
        wrong = []
        for answer in distinct:
            if not right.accepts(answer):
                alike = judged_part(answer, right)
                if approach.like and not (isinstance(answer, dict) and answer.get(KIND) == "raised"):
                    with contextlib.suppress(Exception):  # a mistake's answer can have any form
                        alike = approach.like(wire.decode_case(case.arguments), answer)
                wrong.append(pattern(alike, approach.tolerance))
        return Expectation(
            encode_pattern(one_of(wrong)) if wrong else None, len(wrong) < len(distinct), len(distinct)
        )

    def answer(self, call: Call, arguments: bytes) -> bytes:
        seconds = self.examiner.course.config.limits.call_seconds
        try:
            with cpu_limit(seconds):
                return put_case(call, arguments, self.examiner.assignment.given).answer
        except OutOfTime:
            raise UsageError(
                f"{self.mistake.declared_at}: the mistake {self.id!r} took over {seconds:g} s on one case. "
                "Make it quicker, or remove it."
            ) from None
        except Exception as error:
            return wire.encode(raised(type(error).__name__))


def variants(examiner: Examiner, task: str) -> list[Variant]:
    """The course's own entries first, then one for each optional argument that could be ignored."""
    listed = [Variant(examiner, mistake) for mistake in examiner.code.mistakes if mistake.task == task]
    return [*listed, *_ignored_arguments(examiner, task)]


IGNORED = "general.ignores_"


def _ignored_arguments(examiner: Examiner, task: str) -> list[Variant]:
    config = examiner.assignment.task(task)
    tree = ast.parse(examiner.course.solution(examiner.assignment))
    owner = config.target.rpartition(".")[0]
    ignoring = []
    for target in [config.target, *([f"{owner}.__init__"] if owner and not config.needs else [])]:
        if function := find_function(tree, target):
            names = [parameter.arg for parameter in function.args.args]
            for name in names[len(names) - len(function.args.defaults) :]:
                explanation = f"Your answers are those for the default `{name}`, whatever is passed."
                mistake = Mistake(task, IGNORED + name, explanation, {})
                ignoring.append(Variant(examiner, mistake, functools.partial(_ignore, target, names, name)))
    return ignoring


def _ignore(target: str, names: list[str], name: str, module: ModuleType) -> None:
    owner_name, _, function_name = target.rpartition(".")
    owner = getattr(module, owner_name) if owner_name else module
    function = getattr(owner, function_name)

    def ignoring(*positional: object, **keywords: object) -> object:
        arguments = dict(zip(names, positional, strict=False)) | keywords
        return function(**{key: value for key, value in arguments.items() if key != name})

    setattr(owner, function_name, ignoring)


def is_diagnostic(check: StoredCheck) -> bool:
    """A diagnosis is shown to the student, so it rests on public cases alone."""
    return not check.hidden and not check.is_law
