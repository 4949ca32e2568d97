"""The evidence for a failed pytest test: the calls that it made, and what it says of the answers."""

import contextlib

from grader.data.plain import to_plain
from grader.data.show import show
from grader.feedback.snippets import MAX_CHARACTERS
from grader.grading.runs import Miss
from grader.pytests.call_log import CallScript
from grader.pytests.outcomes import PytestOutcome
from grader.result import Failure


def failure_of_test(miss: Miss, fault_message: str) -> Failure:
    outcome = miss.outcome
    assert isinstance(outcome, PytestOutcome)
    failure = Failure(kind="wrong_answer", message=outcome.sentence, printed=outcome.printed)
    fault = outcome.fault
    if fault:
        failure.kind, failure.message, failure.traceback = fault.kind, fault_message, fault.frames
    failure.working = outcome.detail or None
    with contextlib.suppress(LookupError, ValueError, TypeError, RecursionError):  # replies can be forged
        script = CallScript(outcome.log) if outcome.log else None
        if script and len(script.text) <= MAX_CHARACTERS:
            failure.code = script.text
            if script.returned and script.is_whole and not fault:
                failure.returned = show(to_plain(script.returned[0]))
    return failure
