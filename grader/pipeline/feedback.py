"""Gathering the feedback on one assignment's tasks. It changes no mark."""

import contextlib
from collections.abc import Iterator

from msgspec.structs import replace

from grader.data.figures import Figure, Plot, marks_a_fault
from grader.errors import UsageError
from grader.feedback.explanation import add_diagnosis, add_evidence, add_hidden_evidence
from grader.feedback.pictures import draw_pictures
from grader.feedback.plots import take_plots
from grader.grading.runs import TaskRun
from grader.grading.suite import CourseError
from grader.pipeline.scope import Scope
from grader.result import Location, TaskResult
from grader.sandbox.runner import Runner


class Feedback:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.plots: dict[TaskRun, list[Figure]] = {}
        self.pictures: dict[TaskRun, list[Figure]] = {}
        self.errors: dict[TaskRun, str] = {}

    def plots_of(self, runner: Runner, title: str) -> list[Figure]:
        """Those that the student's code has drawn since the last call."""
        files = take_plots(runner) if self.scope.evidence else []
        return [Plot(title, "A plot that your code drew.", png) for png in files]

    def keep_plots(self, run: TaskRun) -> None:
        self.plots[run] = self.plots_of(run.runner, f"Drawn by `{run.task.config.target}`")

    def draw(self, run: TaskRun, *, may_loop: bool) -> None:
        has_fatal_fault = any(check.fatal_fault for check in run.checks)
        self.pictures[run] = []
        if self.scope.evidence and not (
            has_fatal_fault or run.is_postponed or run.wrong_models or run.knows_secret
        ):
            with self.noting_errors(run):
                self.pictures[run] = draw_pictures(run.runner, run.task, after_timeout=may_loop)

    def added_to(self, result: TaskResult, run: TaskRun) -> TaskResult:
        if mend := run.best_mend:
            lines = run.runner.source_lines
            result.edits = [replace(each, code=lines[each.file][each.line - 1][:200]) for each in mend.edits]
            result.location = Location(result.edits[0].file, result.edits[0].line)
        if run.knows_secret:
            with self.noting_errors(run):
                add_hidden_evidence(run, result)
        elif result.status in ("failed", "blocked"):
            with run.runner:
                if self.scope.diagnosis:
                    with self.noting_errors(run):
                        add_diagnosis(run, result)
                if self.scope.evidence:
                    with self.noting_errors(run):
                        add_evidence(run, result)
        pictures = self.pictures.get(run, [])
        if result.status == "passed":  # a picture may call other tasks, whose faults are not this one's
            pictures = [figure for figure in pictures if not marks_a_fault(figure)]
        result.figures = self.plots.get(run, []) + pictures
        result.error = result.error or self.errors.get(run)
        return result

    @contextlib.contextmanager
    def noting_errors(self, run: TaskRun) -> Iterator[None]:
        """A fault in the course's feedback code is for staff to see. The mark stands."""
        try:
            yield
        except (UsageError, CourseError) as error:
            self.errors[run] = f"The mark stands, but some feedback is missing. {error}"
