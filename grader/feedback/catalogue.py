"""What each known mistake does on the public cases, worked out on demand."""

import contextlib
import io
import warnings
from functools import cached_property
from types import ModuleType

from grader.authoring.mistakes import Mistake, either
from grader.course.bank.format import Expectation, StoredCheck
from grader.course.known_mistakes import known_in
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import one_of, pattern
from grader.data.plain import KIND, Plain
from grader.feedback.evidence import judged_part
from grader.feedback.general_mistakes import ignored_arguments, missed_items
from grader.feedback.shared_calls import SharedCalls
from grader.feedback.ties import TieBreaker
from grader.grading.suite import LoadedCheck, LoadedTask
from grader.sandbox.child.calls import Call, bind, module_from, put_case
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit


def raised(error_type: str) -> Plain:
    """An exception, in the form of an answer."""
    return {KIND: "raised", "type": error_type}


class Variant:
    """A known mistake, ready to answer cases. If it proves to be broken, it has no more expectations."""

    def __init__(self, task: LoadedTask, mistake: Mistake, shared: SharedCalls) -> None:
        self.task, self.mistake, self.shared = task, mistake, shared
        self.id, self.explanation = mistake.id, mistake.explanation
        self.catalogue = known_in(task.code)
        self.ties = TieBreaker()
        self.known: dict[str, dict[int, Expectation | None]] = {}  # by check, then by case

    @property
    def program(self) -> str | None:
        return self.catalogue.program_of(self.mistake)

    @property
    def is_broken(self) -> bool:
        return self.program is None

    @cached_property
    def module(self) -> ModuleType:
        assert self.program
        with cpu_limit(self.task.limits.task_seconds):
            module = module_from(self.program, self.id, either=either)
        self.ties.install(vars(module))
        self.shared.install(vars(module), self.program, self.catalogue.host_of(self.mistake), self.ties)
        return module

    def expectation(self, check: LoadedCheck, index: int) -> Expectation | None:
        known = self.known.setdefault(check.name, {})
        if index not in known and not self.is_broken:
            try:
                with self.catalogue.removing_if_broken(self.mistake):
                    known[index] = self.work_out(check, index)
            except OutOfTime:
                seconds = self.task.limits.call_seconds
                self.catalogue.remove(self.mistake, f"took over {seconds:g} s on one case")
        return known.get(index)

    def work_out(self, check: LoadedCheck, index: int) -> Expectation | None:
        case = check.cases[index]
        # In the assignment's folder, where its data files are.
        with (
            contextlib.chdir(self.task.code.folder),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            call = bind(check.call, self.module)
            answers = self.ties.every_answer(lambda: self.answer(call, case.arguments))
        if answers is None:
            return None
        if answers == [case.answer]:
            return Expectation(None, True, 1)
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
        try:
            with cpu_limit(self.task.limits.call_seconds):
                return put_case(call, arguments, self.task.assignment.given).answer
        except (Exception, SystemExit) as error:
            if type(error) is NameError or isinstance(error, ImportError):
                raise  # a slip of the author's, which must not be matched with a student's
            return wire.encode(raised(type(error).__name__))


def variants(task: LoadedTask) -> list[Variant]:
    """The course's own entries first."""
    solution = task.course.solution(task.assignment)
    listed = [mistake for mistake in known_in(task.code).entries if mistake.task == task.id]
    general = [*ignored_arguments(solution, task.config), *missed_items(solution, task.config)]
    shared = SharedCalls(task)
    return [Variant(task, mistake, shared) for mistake in [*listed, *general]]


def is_diagnostic(check: StoredCheck) -> bool:
    """A diagnosis is shown to the student, so it rests on public cases alone."""
    return not check.hidden and not check.is_law and not check.test
