"""What an audit can say of any task, with no catalogue: where its checks are thin, or its feedback breaks."""

import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from grader.audit.experiments import AuditFinding, Experiment
from grader.audit.no_work import mark_of
from grader.course.code import describe_error
from grader.data import wire
from grader.data.plain import Plain
from grader.grading.suite import LoadedTask
from grader.pipeline import Grader

ERROR = 0.05  # a tolerance that lets every number be this far off hides real mistakes


@dataclass
class TaskReview(Experiment):
    task: str

    def run(self, grader: Grader) -> list[AuditFinding]:
        task = grader.suites[self.assignment].tasks[self.task]
        claim = "tasks' own feedback code runs without an error" if _has_feedback_code(task) else ""
        return [AuditFinding(claim, list(_crashes(task)), list(self.weaknesses(grader, task)))]

    def weaknesses(self, grader: Grader, task: LoadedTask) -> Iterator[str]:
        cases = [case for check in task.checks if not check.is_law for case in check.cases]
        off = {case: _encoded(_scaled(wire.decode_answer(case.answer)), case.answer) for case in cases}
        if any(off[case] != case.answer for case in cases):
            result = mark_of(grader, task, lambda _, case: off.get(case, case.answer))
            if result.status == "passed" and all(_is_exact(task, check.name) for check in task.checks):
                yield f"answers that are {ERROR:.0%} too large pass. Tighten its `tolerance`."


def _is_exact(task: LoadedTask, name: str) -> bool:
    """Whether the check compares with the solution's answer, not with a range or rule of the author's."""
    check = task.code.checks[task.id].get(name)
    return bool(check and (check.is_law or not (check.options.accept or check.judge)))


def _encoded(answer: Plain, otherwise: bytes) -> bytes:
    with contextlib.suppress(TypeError, ValueError):
        return wire.encode_answer(answer, ())
    return otherwise


def _scaled(answer: Plain) -> Plain:
    if type(answer) is list:
        return list(map(_scaled, answer))
    if type(answer) is dict:
        return {key: _scaled(part) for key, part in answer.items()}
    return answer * (1 + ERROR) if type(answer) is float else answer


def _has_feedback_code(task: LoadedTask) -> bool:
    options = [check.declared.options for check in task.checks if check.declared]
    return any(each.explain or each.like or each.traits or each.legal for each in options)


def _crashes(task: LoadedTask) -> Iterator[str]:
    """Each function's first, on the right answers and on wrong ones of the same form."""
    broken = set()
    for check in task.checks:
        if not check.declared or check.hidden or check.is_law:
            continue
        for stored in check.cases:
            right = wire.decode_answer(stored.answer)
            wrong = right + 1 if type(right) is int else _scaled(right)
            for name, answers in [("explain", [wrong]), ("like", [right]), ("traits", []), ("legal", [])]:
                function = getattr(check.declared.options, name)
                if function is None or function in broken:
                    continue
                try:
                    with warnings.catch_warnings(action="ignore"):
                        given = function(wire.decode_case(stored.arguments), *answers)
                        if name == "traits":
                            list(given)
                except Exception as error:
                    broken.add(function)
                    cause = describe_error(error, task.course.reference)
                    yield f"`{name}` raises on a case of the check {check.name!r}. {cause}"
