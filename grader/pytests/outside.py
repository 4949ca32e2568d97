"""A test that runs in the grader's process, where no submission can read it or interfere with it."""

import contextlib
import time

from grader.pytests import PASSED
from grader.pytests.outcomes import PytestOutcome, Questions, memory_limit, own_seconds, quietly
from grader.pytests.prepared import PreparedTest
from grader.pytests.proxy import Lost, StudentLink
from grader.pytests.running import Ending, OpenTest
from grader.sandbox.channel import Budget
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.messages import Fault
from grader.sandbox.runner import Runner


def run_outside(
    test: PreparedTest, runner: Runner, questions: Questions, *, may_change_inputs: bool = True
) -> list[PytestOutcome]:
    """`may_change_inputs` says whether the solution changes the test's values in place."""
    outcomes = _run(test, runner, questions, keeps_inputs=False)
    if may_change_inputs:
        return outcomes
    # Code that changes the test's values may have changed what the test expects, so it must also pass
    # when the test does not see those changes.
    doubted = [at for at, each in enumerate(outcomes) if each.answer == PASSED and each.changed_inputs]
    if doubted:
        again = questions._replace(cases=[questions.cases[at] for at in doubted])
        for at, outcome in zip(doubted, _run(test, runner, again, keeps_inputs=True), strict=False):
            outcomes[at] = outcome
    return outcomes


def _run(
    test: PreparedTest, runner: Runner, questions: Questions, *, keeps_inputs: bool
) -> list[PytestOutcome]:
    def send(turn: bytes) -> bytes:
        return runner.converse(turn, questions.seconds, questions.budget, hidden=questions.hidden).payload

    runner.get_ready(hidden=questions.hidden)  # now, so that it inherits nothing of the test's surroundings
    test.import_libraries(test.tests.packages)
    # `import *` gives only what the test uses, so that another task's absence costs it nothing.
    public_names = {
        module: [name for name in names if name in test.words]
        for module, names in test.files.student_modules.items()
    }
    link = StudentLink(
        send, test.tests.main_module, public_names, questions.object_places, list(questions.watched)
    )
    link.copies.keeps_own = keeps_inputs
    opened = OpenTest(test.compiled, test.files.folder, link.module)
    outcomes = []
    with quietly(test.files.folder), memory_limit(), opened.surroundings():
        for case in questions.cases:
            outcome = _run_case(test, opened, link, case, runner, questions.budget)
            outcomes.append(outcome)
            if outcome.fault and outcome.fault.is_fatal:
                break
    return outcomes


def _run_case(
    test: PreparedTest, opened: OpenTest, link: StudentLink, case: bytes, runner: Runner, budget: Budget
) -> PytestOutcome:
    started, error, ending = time.process_time(), None, Ending("failed")
    try:
        # Describing a failure may call the student's `__repr__`, and so lose their process.
        with cpu_limit(own_seconds(runner.limits.call_seconds)), contextlib.suppress(Lost):
            error = opened.run(case, before=link.start_case)
            ending = opened.ending(error)
    except OutOfTime:
        link.lost = Fault("timeout", "Timeout", "")
    used = time.process_time() - started
    budget.seconds -= used
    runner.clock.seconds -= used
    if budget.seconds < 0 and not link.lost:
        link.lost = Fault("timeout", "TaskTimeout", "")
    if link.lost:
        runner.restart()
    link.note_changes()
    outcome = PytestOutcome(
        printed=link.printed[: runner.limits.output_kb * 1024],
        called=link.called,
        object_places=link.seen_places,
        shared_values=link.copies.has_shared,
        changed_inputs=link.copies.own_changes > 0,
        obstacle=link.obstacle,
    )
    if error or link.lost or link.is_solution:
        outcome.log = link.log
    fault = link.lost or getattr(error, "fault", None)
    if fault:
        outcome.fault = runner.trimmed(fault)
    else:
        outcome.note_ending(test, ending)
    return outcome
