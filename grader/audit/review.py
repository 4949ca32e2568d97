"""What an audit can say of any task, with no catalogue: where its checks are thin, or its feedback breaks."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from grader.audit.experiments import AuditFinding, Experiment
from grader.audit.no_work import mark_of
from grader.course.bank.format import StoredCase
from grader.course.code import describe_error
from grader.data import wire
from grader.data.plain import Plain
from grader.grading.suite import LoadedTask
from grader.pipeline import Grader

_ERROR = 0.05  # a tolerance that lets every number be this far off hides real mistakes
_FEEDBACK_CODE = ("explain", "like", "traits", "legal")  # the options of a check that are functions


@dataclass
class TaskReview(Experiment):
    task: str

    def run(self, grader: Grader) -> list[AuditFinding]:
        task = grader.suites[self.assignment].tasks[self.task]
        claim = "tasks' own feedback code runs without an error" if _has_feedback_code(task) else ""
        return [AuditFinding(claim, list(_crashes(task)), list(self.weaknesses(grader, task)))]

    def weaknesses(self, grader: Grader, task: LoadedTask) -> Iterator[str]:
        cases = [case for check in task.checks if not check.is_law for case in check.cases]
        off = {case: _too_large(case.answer) for case in cases}
        if any(off[case] != case.answer for case in cases):
            result = mark_of(grader, task, lambda _, case: off.get(case, case.answer))
            if result.status == "passed" and all(_is_exact(task, check.name) for check in task.checks):
                yield f"answers that are {_ERROR:.0%} too large pass. Tighten its `tolerance`."


def _is_exact(task: LoadedTask, name: str) -> bool:
    """Whether the check compares with the solution's answer, not with a range or rule of the author's."""
    check = task.code.checks[task.id].get(name)
    return bool(check and (check.is_law or not (check.options.accept or check.judge)))


def _too_large(answer: bytes) -> bytes:
    try:
        return wire.encode_answer(_scaled(wire.decode_answer(answer)), ())
    except (TypeError, ValueError):  # not all that can be read can be written again
        return answer


def _scaled(answer: Plain) -> Plain:
    if type(answer) is list:
        return list(map(_scaled, answer))
    if type(answer) is dict:
        return {key: _scaled(part) for key, part in answer.items()}
    return answer * (1 + _ERROR) if type(answer) is float else answer


def _has_feedback_code(task: LoadedTask) -> bool:
    options = [check.declared.options for check in task.checks if check.declared]
    return any(getattr(each, name) for each in options for name in _FEEDBACK_CODE)


def _crashes(task: LoadedTask) -> Iterator[str]:
    """The first of each function that the author wrote for feedback."""
    broken = set()
    for check in task.checks:
        if not check.declared or check.hidden or check.is_law:
            continue
        for name in _FEEDBACK_CODE:
            function = getattr(check.declared.options, name)
            if function is None or function in broken:
                continue
            try:
                for case in check.cases:
                    _call(name, function, case)
            except Exception as error:
                broken.add(function)
                cause = describe_error(error, task.course.reference)
                yield f"`{name}` raises on a case of the check {check.name!r}. {cause}"


def _call(name: str, function: Callable[..., Any], stored: StoredCase) -> None:
    case, right = wire.decode_case(stored.arguments), wire.decode_answer(stored.answer)
    with warnings.catch_warnings(action="ignore"):
        if name == "explain":  # on a wrong answer of the right form
            function(case, right + 1 if type(right) is int else _scaled(right))
        elif name == "like":
            function(case, right)
        elif name == "traits":
            list(function(case))
        else:
            function(case)
