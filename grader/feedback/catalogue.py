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
from grader.course.bank.format import Expectation, StoredCheck
from grader.course.definitions import find_function
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import one_of, pattern
from grader.data.plain import KIND, Plain
from grader.errors import UsageError
from grader.feedback.cpu_limit import OutOfTime, cpu_limit
from grader.feedback.evidence import judged_part
from grader.feedback.ties import TieBreaker
from grader.grading.suite import LoadedCheck, LoadedTask
from grader.sandbox.child.calls import Call, bind, module_from, put_case


def raised(error_type: str) -> Plain:
    """An exception, in the form of an answer."""
    return {KIND: "raised", "type": error_type}


class KnownMistake(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def explanation(self) -> str: ...

    def expectation(self, check: LoadedCheck, index: int) -> Expectation | None: ...


class Variant:
    def __init__(
        self, task: LoadedTask, mistake: Mistake, adapt: Callable[[ModuleType], None] | None = None
    ) -> None:
        self.task, self.mistake, self.adapt = task, mistake, adapt
        self.id, self.explanation = mistake.id, mistake.explanation
        self.ties = TieBreaker()
        self.known: dict[tuple[str, int], Expectation | None] = {}

    @cached_property
    def module(self) -> ModuleType:
        solution = self.task.course.solution(self.task.assignment)
        with self.task.code.blaming_the_author(f"In the mistake declared at {self.mistake.declared_at}."):
            module = module_from(self.mistake.apply(solution), self.id)
        self.ties.install(vars(module))
        if self.adapt:
            self.adapt(module)
        return module

    def expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        if (check.name, index) not in self.known:
            self.known[check.name, index] = self.work_out(check, index)
        return self.known[check.name, index]

    def work_out(self, check: LoadedCheck, index: int) -> Expectation | None:
        case = check.cases[index]
        call = bind(check.call, self.module)
        with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
            answers = self.ties.every_answer(lambda: self.answer(call, case.arguments))
        if answers is None:
            return None
        right = check.pattern(case)
        assert right and check.declared
        options = check.declared.options
        distinct = [wire.decode_answer(answer) for answer in dict.fromkeys(answers)]
        wrong = []
        for answer in distinct:
            if not right.accepts(answer):
                alike = judged_part(answer, right)
                if options.like and not (isinstance(answer, dict) and answer.get(KIND) == "raised"):
                    with contextlib.suppress(Exception):  # a mistake's answer can have any form
                        alike = options.like(wire.decode_case(case.arguments), answer)
                wrong.append(pattern(alike, options.tolerance))
        return Expectation(
            encode_pattern(one_of(wrong)) if wrong else None, len(wrong) < len(distinct), len(distinct)
        )

    def answer(self, call: Call, arguments: bytes) -> bytes:
        seconds = self.task.limits.call_seconds
        try:
            with cpu_limit(seconds):
                return put_case(call, arguments, self.task.assignment.given).answer
        except OutOfTime:
            raise UsageError(
                f"{self.mistake.declared_at}: the mistake {self.id!r} took over {seconds:g} s on one case. "
                "Make it quicker, or remove it."
            ) from None
        except Exception as error:
            return wire.encode(raised(type(error).__name__))


def variants(task: LoadedTask) -> list[Variant]:
    """The course's own entries first, then one for each optional argument that could be ignored."""
    listed = [Variant(task, mistake) for mistake in task.code.mistakes if mistake.task == task.id]
    return [*listed, *_ignored_arguments(task)]


IGNORED = "general.ignores_"


def _ignored_arguments(task: LoadedTask) -> list[Variant]:
    config = task.config
    tree = ast.parse(task.course.solution(task.assignment))
    owner = config.target.rpartition(".")[0]
    ignoring = []
    for target in [config.target, *([f"{owner}.__init__"] if owner and not config.needs else [])]:
        if function := find_function(tree, target):
            names = [parameter.arg for parameter in function.args.args]
            for name in names[len(names) - len(function.args.defaults) :]:
                explanation = f"Your answers are those for the default `{name}`, whatever is passed."
                mistake = Mistake(task.id, IGNORED + name, explanation, {})
                ignoring.append(Variant(task, mistake, functools.partial(_ignore, target, names, name)))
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
