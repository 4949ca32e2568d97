"""The evidence for one failing case: what was run, what came back and what should have."""

from collections.abc import Sequence

import numpy as np

from grader.child.calls import is_about_raising
from grader.course.bank.format import StoredCase
from grader.course.code import describe_error
from grader.data import wire
from grader.data.flaws import flaw_of
from grader.data.patterns import Path, table_of
from grader.data.plain import Plain
from grader.data.show import show
from grader.feedback.snippets import reproduction
from grader.grading.runs import Miss
from grader.grading.suite import CourseError, LoadedCheck, read_answer
from grader.grading.trials import judged_part
from grader.result import Failure
from grader.sandbox.limits import Limits
from grader.sandbox.messages import Fault


def failure_of(
    miss: Miss, problems: list[str] | None = None, after: Sequence[tuple[LoadedCheck, StoredCase]] = ()
) -> Failure:
    """`after` are the cases to run first. An error in the course's `explain` is added to `problems`."""
    check, case, outcome = miss
    if check.test:
        from grader.feedback.pytest_evidence import failure_of_test  # only with pytest files

        return failure_of_test(
            miss, _describe_fault(check.task.limits, outcome.fault) if outcome.fault else ""
        )
    accepted = check.pattern(case)
    expected = show(judged_part(wire.decode_answer(case.answer), accepted)) if accepted else None
    fault = outcome.fault
    if fault:
        return Failure(
            kind=fault.kind,
            message=_describe_fault(check.task.limits, fault),
            code=reproduction(check, case, after=after, at=()),
            expected=expected,
            traceback=fault.frames,
            printed=outcome.printed,
        )
    answer, declared = read_answer(outcome.answer), check.declared
    working = table = None
    place: Path = ()
    if accepted:
        difference = accepted.difference(answer)
        assert difference
        solved = wire.decode_answer(case.answer)
        message = flaw_of(answer, solved, difference).sentence
        place, table = difference.path, table_of(difference)
        if is_about_raising(solved) and answer == {"raised": None}:
            message = f"It raised nothing, but should raise `{solved['raised']}`."
        if declared and declared.options.explain:
            try:
                with np.errstate(all="ignore"):
                    working = declared.options.explain(wire.decode_case(case.arguments), answer)
            except Exception as error:
                # An author need not foresee every form of answer, only those that are right in form.
                if problems is not None and _has_form_of(answer, solved):
                    problems.append(describe_error(error, check.task.course.reference))
    else:
        assert declared and declared.judge
        _, wrong = check.consult(declared.judge, case, answer)
        if wrong is None:
            raise CourseError(f"The judge {check.name!r} gave two verdicts on one answer.")
        message, working, expected = str(wrong), wrong.hint, wrong.difference.wanted
        table = table_of(wrong.difference)
    return Failure(
        kind="wrong_answer",
        message=message,
        code=reproduction(check, case, after=after, at=place),
        returned=show(judged_part(answer, accepted)),
        expected=expected,
        table=table,
        working=working,
        printed=outcome.printed,
    )


def _has_form_of(answer: Plain, solved: Plain) -> bool:
    if isinstance(answer, list) and isinstance(solved, list):
        return len(answer) == len(solved) and all(map(_has_form_of, answer, solved))
    if isinstance(answer, dict) and isinstance(solved, dict):
        return answer.keys() == solved.keys() and all(
            _has_form_of(answer[key], solved[key]) for key in answer
        )
    return type(answer) is type(solved)


def change_of(miss: Miss) -> Failure:
    code = reproduction(miss.check, miss.case, watch=_changed_argument(miss))
    return Failure(kind="changed_arguments", message=describe_change(miss), code=code)


def describe_change(miss: Miss) -> str:
    return f"The call changed its argument `{_changed_argument(miss)}`, which still belongs to the caller."


def _changed_argument(miss: Miss) -> str:
    """The student's process names it, so only a name that the case has is believed."""
    names = list(wire.decode_case(miss.case.arguments))
    return next((name for name in names if name in miss.outcome.changed), names[0] if names else "")


def _describe_fault(limits: Limits, fault: Fault) -> str:
    if fault.type == "AssignmentTimeout":
        return f"It was stopped: the assignment's {limits.assignment_seconds:g} seconds were used up."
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
