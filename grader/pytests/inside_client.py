"""The grader's end of a test that runs inside: it starts the test, and checks what that says of itself."""

from collections.abc import Collection

from msgspec import MsgspecError, msgpack

from grader.data import wire
from grader.pytests.comparisons import unconfirmed
from grader.pytests.inside import InsideAnswer
from grader.pytests.outcomes import PytestOutcome, Questions, memory_limit, own_seconds
from grader.pytests.prepared import PreparedTest
from grader.pytests.running import Ending
from grader.sandbox.channel import forgery
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.messages import Outcome, Probe
from grader.sandbox.runner import Runner


def run_inside(test: PreparedTest, runner: Runner, questions: Questions) -> list[PytestOutcome]:
    """In a fresh process, unless the student's code runs in this very one."""
    if runner.live_module:
        return _run(test, test.live_probe, runner, questions)
    with runner.with_files(runner.files) as fresh:
        fresh.test_imports = test.tests.packages
        return _run(test, test.probe, fresh, questions)


def _run(test: PreparedTest, probe: Probe, runner: Runner, questions: Questions) -> list[PytestOutcome]:
    usual = own_seconds(runner.limits.call_seconds)
    share = questions.seconds / runner.limits.call_seconds  # which is small after a timeout
    told = runner.ask(
        probe,
        questions.cases,
        share * usual,
        questions.budget,
        hidden=questions.hidden,
        watched=questions.watched,
    )
    return [checked(test, outcome, questions.object_places, usual) for outcome in told]


def checked(
    test: PreparedTest, told: Outcome, object_places: Collection[str] | None, seconds: float
) -> PytestOutcome:
    """A pass stands if the test's comparisons hold here too, or are those that no data could confirm."""
    outcome = PytestOutcome(fault=told.fault, printed=told.printed, called=told.called, seconds=told.seconds)
    if told.fault:
        return outcome
    test.import_libraries(["torch"])
    try:
        answer = msgpack.decode(wire.decode(told.answer), type=InsideAnswer)
        with cpu_limit(seconds), memory_limit():
            complaints = unconfirmed(answer.claims)
    except (wire.Malformed, MsgspecError, TypeError, ValueError, OutOfTime):
        outcome.fault = forgery().fault
        return outcome
    outcome.object_places = set(complaints)
    ending = answer.ending
    if ending.kind == "passed" and object_places is not None:
        unexpected = [text for place, text in complaints.items() if place not in object_places]
        if unexpected:
            ending = Ending("failed", detail=unexpected[0])
    outcome.note_ending(test, ending)
    return outcome
