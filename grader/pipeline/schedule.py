"""The order in which an assignment's tasks are run, run again and mended."""

from dataclasses import dataclass

from grader.grading.check_runner import finish_postponed, run_part
from grader.grading.reruns import Rerun, note_calls
from grader.grading.runs import TaskRun
from grader.grading.suite import Suite
from grader.mending.search import find_mend
from grader.pipeline.feedback import Feedback
from grader.pipeline.scope import Scope
from grader.sandbox.child.messages import Target
from grader.sandbox.runner import Runner


@dataclass
class Schedule:
    suite: Suite
    runner: Runner  # of the files as they were handed in
    runs: dict[str, TaskRun]
    scope: Scope
    feedback: Feedback

    @property
    def attempted(self) -> list[TaskRun]:
        return [run for run in self.runs.values() if run.is_attempted]

    @property
    def has_stand_ins(self) -> bool:
        return self.scope.hidden and self.suite.course.has_solutions

    def run(self) -> None:
        self.run_as_handed_in()
        unsettled = [run for run in self.attempted if run.has_failed or run.is_postponed]
        to_mark_again = list(filter(self.awaits_rerun, unsettled))
        for run in unsettled:  # in course order, since a task's mend may serve those that build on it
            self.runner.restart()
            if run in to_mark_again:
                Rerun(self.suite, run, self.runs).mark()
                with run.runner:
                    self.draw(run)
            elif not self.has_stand_ins:
                if self.scope.mending:
                    Rerun(self.suite, run, self.runs).mark_in_kit()
                run.possible_causes = [other for other in run.upstream if other.task.id in run.calls]
            if (
                self.scope.mending
                and run.has_failed
                and not (run.wrong_models or run.possible_causes or run.knows_secret)
            ):
                run.best_mend = find_mend(run.variant.unmended, run, run.variant.mends, or_in_part=True)
        for run in self.attempted:
            if run.is_postponed:
                finish_postponed(run)

    def run_as_handed_in(self) -> None:
        """A task that is going to be run again stops at its first failure."""
        for run in self.attempted:
            run_part(run, hidden=False, until_failure=self.awaits_rerun(run))
            self.feedback.keep_plots(run)
            if _is_unwritten(run):
                run.target = Target("stub", run.target.source)
        for run in self.attempted:
            methods = [other for other in self.runs.values() if run.task.id in other.task.config.needs]
            if run.has_failed:
                note_calls(run, run.failed_upstream + [other for other in methods if other.has_failed])
            if not (run.has_failed and self.awaits_rerun(run)):
                self.draw(run)
        for run in self.attempted if self.scope.hidden else ():
            if not (run.has_failed and self.awaits_rerun(run)):
                run_part(run, hidden=True, until_failure=self.awaits_rerun(run))

    def awaits_rerun(self, run: TaskRun) -> bool:
        return self.has_stand_ins and bool(run.failed_upstream or run.calls)

    def draw(self, run: TaskRun) -> None:
        may_loop = any(other.timed_out for other in self.runs.values())  # a picture may call any task
        self.feedback.draw(run, may_loop=may_loop)


def _is_unwritten(run: TaskRun) -> bool:
    """Whether every case raised NotImplementedError in the task's own function, as in a template's gap."""
    faults = [outcome.fault for check in run.checks for outcome in check.outcomes]
    return bool(faults) and all(
        fault
        and fault.type == "NotImplementedError"
        and [frame.function for frame in fault.frames[-1:]] == [run.task.config.function]
        for fault in faults
    )
