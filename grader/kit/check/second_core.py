"""In a kit, a second process takes tasks from the last one back, while the first takes them in order."""

import contextlib
import os
import sys
import time
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from grader.feedback.plots import take_plots
from grader.grading.suite import CourseError, LoadedCheck, LoadedTask, Suite, Verdict
from grader.pipeline import Grader
from grader.sandbox.channel import Budget, Clock
from grader.sandbox.child.messages import Loaded, Outcome, Probe
from grader.sandbox.runner import Runner
from grader.submission import Submission

Answers = dict[LoadedCheck, list[Outcome]]
QUICK_SHARE = 1 / 20  # of each limit. Slower code is left to the first process, which times it in full


def has_second_core() -> bool:
    """And a cheap way to start a process."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


class TwoCoreGrader(Grader):
    def runner(self, suite: Suite, submission: Submission, tasks: Collection[str] | None) -> Runner:
        runner = _Leader(
            self.launcher, self.course.config, suite.assignment, submission.program, suite.bank.graded_on
        )
        chosen = [task for id, task in suite.tasks.items() if tasks is None or id in tasks]
        # A pytest test runs in this process.
        runner.spare = [task for task in chosen[1:] if not any(check.test for check in task.checks)]
        return runner


class _Leader(Runner):
    """It uses the second process's answers to a task only if all are right, and finds failures itself."""

    spare: Sequence[LoadedTask] = ()
    second: "_Second | None" = None

    def load(self) -> Loaded:
        _ = self.launcher.layers  # waits for the zygote, so that only the student's import is timed
        started = time.monotonic()
        loaded = super().load()
        states = {target: each.state for target, each in loaded.targets.items()}
        tasks = [task for task in self.spare if states.get(task.config.target) == "written"]
        if tasks and time.monotonic() - started < QUICK_SHARE * self.limits.call_seconds:
            self.second = _Second(self.with_files(self.files), tasks)
        return loaded

    def with_files(self, files: dict[str, bytes]) -> Runner:
        runner = super().with_files(files)
        vars(runner).update(second=None, spare=())
        return runner

    def ask(
        self,
        probe: Probe,
        cases: list[bytes],
        seconds: float,
        budget: Budget,
        *,
        hidden: bool = False,
        watched: Sequence[str] = (),
    ) -> list[Outcome]:
        if self.second and not watched and (outcomes := self.second.take(probe, cases)):
            return outcomes
        return super().ask(probe, cases, seconds, budget, hidden=hidden, watched=watched)

    def __exit__(self, *error: object) -> None:
        if self.second:
            self.second.close()
            self.second = None
        super().__exit__(*error)


class _Second:
    def __init__(self, runner: Runner, tasks: list[LoadedTask]) -> None:
        self.runner, self.thread = runner, ThreadPoolExecutor(1)
        runner.clock = Clock(runner.limits.assignment_seconds)
        self.pending: dict[LoadedTask, Future[Answers]] = {
            task: self.thread.submit(self.answers, task) for task in reversed(tasks)
        }
        self.right: Answers = {}

    def answers(self, task: LoadedTask) -> Answers:
        """Empty if there is more to tell than the answers."""
        budget, answers = Budget(QUICK_SHARE * task.limits.task_seconds), {}
        for check in (check for check in task.checks if check.cases):
            seconds = QUICK_SHARE * task.limits.call_seconds
            answers[check] = check.put(self.runner, _arguments(check), seconds, budget)
            if any(outcome.fault or outcome.changed for outcome in answers[check]):
                self.runner.restart()
                return {}
        return {} if take_plots(self.runner) else answers

    def take(self, probe: Probe, cases: list[bytes]) -> list[Outcome] | None:
        """Each check's outcomes are given once. A task that it has not begun is no longer its own."""
        for task in [task for task in self.pending if any(check.call is probe for check in task.checks)]:
            future = self.pending.pop(task)
            if not future.cancel() and _are_right(answers := future.result()):
                self.right |= answers
        check = next((check for check in self.right if check.call is probe), None)
        return self.right.pop(check) if check and cases == _arguments(check) else None

    def close(self) -> None:
        self.thread.shutdown(cancel_futures=True)
        self.runner.restart()


def _arguments(check: LoadedCheck) -> list[bytes]:
    return [case.arguments for case in check.cases]


def _are_right(answers: Answers) -> bool:
    with contextlib.suppress(CourseError):
        verdicts = (each for check in answers for each in map(check.verdict, check.cases, answers[check]))
        return all(verdict is Verdict.RIGHT for verdict in verdicts)
    return False
