"""Results that still hold: from the verdicts to the search for the faulty line, and from save to save."""

import contextlib
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import UsageError
from grader.grading.suite import Suite
from grader.kit.check.reach import Reach, code_reached, files_reached
from grader.pipeline import Grader, Scope
from grader.result import AssignmentResult, Result, TaskResult
from grader.submission import Submission


class _Known(NamedTuple):
    reach: Reach
    result: TaskResult
    scope: Scope

    def holds_for(self, reach: Reach, scope: Scope) -> bool:
        """A failure names lines, so it holds only while they stay where they are."""
        if self.result.status == "passed":
            return self.reach.code == reach.code
        is_enough = self.scope.mending or not scope.mending
        return self.result.status == "failed" and self.reach == reach and is_enough and not self.is_slow

    @property
    def is_slow(self) -> bool:
        """A busy machine can cause this, so it is tried again."""
        return any(
            check.failure and check.failure.kind in ("timeout", "crash") for check in self.result.checks
        )


class Memory:
    def __init__(self, grader: Grader, *, may_parse: bool) -> None:
        """Without `may_parse`, any edit reaches every task. Confined code is parsed only in its sandbox."""
        self.grader, self.may_parse = grader, may_parse
        self.known: dict[tuple[str, str], _Known] = {}
        self.last: dict[str, tuple[dict[str, bytes], Scope, AssignmentResult]] = {}

    def warm_up(self) -> None:
        """Laws bring in Hypothesis, which should be imported before a save and not after it."""
        for suite in self.grader.suites.values():
            with contextlib.suppress(UsageError):  # a check that needs them will say so
                _ = suite.code.laws

    def grade(self, submission: Submission, tasks: Mapping[str, set[str]], scope: Scope) -> Result:
        graded = [self._assignment(self.grader.suites[id], submission, tasks[id], scope) for id in tasks]
        return self.grader.assemble(submission, [replace(each) for each in graded])  # callers narrow these

    def _assignment(
        self, suite: Suite, submission: Submission, wanted: set[str], scope: Scope
    ) -> AssignmentResult:
        assignment = suite.assignment
        modules = [each.module_file for each in suite.course.config.assignments]
        files = files_reached(assignment.module_file, submission.program, modules)
        if assignment.id in self.last:
            last_files, last_scope, last = self.last[assignment.id]
            has_failed = any(task.status == "failed" for task in last.tasks)
            if last_files == files and (last_scope.mending or not scope.mending or not has_failed):
                return last
        reached = code_reached(suite, files, may_parse=self.may_parse)
        known = {id: self.known.get((assignment.id, id)) for id in reached}
        kept = {id: each.result for id, each in known.items() if each and each.holds_for(reached[id], scope)}
        stale = wanted - kept.keys()
        # What is said of a task depends on which of those under it have failed.
        under = {task.id for id in stale for task in assignment.upstream(id)}
        stale |= {id for id in under if id not in kept or kept[id].status != "passed"}
        (graded,) = self.grader.grade(submission, {assignment.id: stale}, scope).assignments
        results = kept | {task.id: task for task in graded.tasks}
        for task in graded.tasks:
            if task.id in reached:
                self.known[assignment.id, task.id] = _Known(reached[task.id], task, scope)
        graded = replace(graded, tasks=[results[task.id] for task in assignment.tasks if task.id in results])
        self.last[assignment.id] = files, scope, graded
        return graded
