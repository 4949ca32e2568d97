"""The evidence for one failing case: what was run, what came back and what should have."""

import contextlib

import numpy as np

from grader.course.config import Limits
from grader.data import wire
from grader.data.patterns import Fields, OneOf, Pattern
from grader.data.plain import Plain
from grader.data.show import show
from grader.feedback.snippets import reproduction
from grader.grading.runs import Miss
from grader.grading.suite import read_answer
from grader.result import Failure
from grader.sandbox.child.messages import Fault


def failure_of(miss: Miss) -> Failure:
    check, case, outcome = miss
    code = reproduction(check, case)
    accepted = check.pattern(case)
    expected = show(judged_part(wire.decode_answer(case.answer), accepted)) if accepted else None
    if fault := outcome.fault:
        return Failure(
            kind=fault.kind,
            message=_describe_fault(check.task.limits, fault),
            code=code,
            expected=expected,
            traceback=fault.frames,
            printed=outcome.printed,
        )
    answer = read_answer(outcome.answer)
    declared = check.declared
    working = None
    if accepted:
        message = str(accepted.difference(answer))
        if declared and declared.options.explain:
            # The mark stands without the working, and `grader audit` shows the author what is missing.
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                working = declared.options.explain(wire.decode_case(case.arguments), answer)
    else:
        assert declared and declared.judge
        _, wrong = check.consult(declared.judge, case, answer)
        assert wrong
        message, working, expected = str(wrong), wrong.hint, wrong.difference.wanted
    return Failure(
        kind="wrong_answer",
        message=message,
        code=code,
        returned=show(judged_part(answer, accepted)),
        expected=expected,
        working=working,
        printed=outcome.printed,
    )


def change_of(miss: Miss) -> Failure:
    check, case, outcome = miss
    arguments = wire.decode_case(case.arguments)
    name = next((name for name in arguments if name in outcome.changed), next(iter(arguments)))
    return Failure(
        kind="changed_arguments",
        message=f"The call changed its argument `{name}`, which still belongs to the caller.",
        code=reproduction(check, case, watch=name),
    )


def judged_part(answer: Plain, accepted: Pattern | None) -> Plain:
    """Without what a probe hands over for other purposes, such as the model behind a prediction."""
    while isinstance(accepted, OneOf):
        accepted = accepted.options[0]
    if isinstance(accepted, Fields) and accepted.kind is None and accepted.has_form(answer):
        return {key: answer[key] for key in accepted.fields}
    return answer


def _describe_fault(limits: Limits, fault: Fault) -> str:
    if fault.type == "TaskTimeout":
        return f"It is too slow: the task's cases together took more than {limits.task_seconds:g} seconds."
    if fault.kind == "timeout":
        return "It did not finish in time. Look for a loop that never ends, or for work that is repeated."
    if fault.kind == "crash":
        return fault.message
    if fault.type == "MemoryError":
        return f"MemoryError: it asked for more than the limit of {limits.memory_mb} MB."
    if fault.type == "SystemExit":
        return "It ended the program (with `exit` or the like) where it should return a value."
    return f"{fault.type}: {fault.message}".removesuffix(": ")
