"""One submission from its files to its result: run the checks, mark each task on its own code, explain."""

from collections.abc import Collection, Mapping

from grader.course.bank.format import Bank
from grader.course.launcher import CourseLauncher
from grader.course.location import Course
from grader.grading.points import award_points
from grader.grading.scope import FULL, Scope
from grader.grading.suite import Suite
from grader.pipeline.assignment import grade_assignment
from grader.result import AssignmentResult, Provenance, Result
from grader.software import VERSIONS
from grader.submission import Submission

__all__ = ["FULL", "Grader", "Scope", "grade_assignment"]


class Grader:
    def __init__(self, course: Course, banks: dict[str, Bank], launcher: CourseLauncher) -> None:
        self.course, self.launcher = course, launcher
        self.suites = {a.id: Suite(course, a, banks[a.id], launcher) for a in course.assignments}

    def grade(
        self,
        submission: Submission,
        only: Mapping[str, Collection[str] | None] | None = None,
        scope: Scope = FULL,
    ) -> Result:
        """`only` narrows the work to some assignments, and within each to some tasks, or to all for None."""
        graded = []
        for id, tasks in (dict.fromkeys(self.suites) if only is None else only).items():
            suite = self.suites[id]
            limits = self.course.config.rules(suite.assignment).limits
            with self.launcher.runner(
                suite.assignment, submission.program, suite.bank.graded_on, limits
            ) as runner:
                graded.append(grade_assignment(suite, runner, tasks, scope))
        return self.assemble(submission, graded)

    def assemble(self, submission: Submission, assignments: list[AssignmentResult]) -> Result:
        result = Result(
            student=submission.student,
            course=self.course.config.title,
            notes=submission.notes,
            is_self_check=not self.course.has_solutions,
            assignments=assignments,
            provenance=Provenance(
                submission=submission.digest,
                banks={a.id: self.suites[a.id].bank.digest for a in assignments},
                versions=VERSIONS,
                confinement=self.launcher.layers,
            ),
        )
        return award_points(result, self.course.config)
