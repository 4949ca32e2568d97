"""Grading one submission: a function from course, bank and files to a result."""

from collections.abc import Collection, Mapping

from grader.bank.model import Bank
from grader.course.location import Course
from grader.grading.assignment import grade_assignment
from grader.judge.examiner import Examiner
from grader.judge.scoring import award_points
from grader.result import AssignmentResult, Provenance, Result
from grader.sandbox.launching import Launcher
from grader.software import VERSIONS
from grader.submission import Submission


class Grader:
    def __init__(self, course: Course, banks: dict[str, Bank], launcher: Launcher) -> None:
        self.course, self.launcher = course, launcher
        self.examiners = {a.id: Examiner(course, a, banks[a.id]) for a in course.assignments}

    def grade(
        self, submission: Submission, only: Mapping[str, Collection[str] | None] | None = None
    ) -> Result:
        """`only` narrows the work to some assignments, and within each to some tasks, or to all for None."""
        chosen = dict.fromkeys(self.examiners) if only is None else only
        graded = [
            grade_assignment(self.examiners[id], self.launcher, submission.files, tasks)
            for id, tasks in chosen.items()
        ]
        return self.assemble(submission, graded)

    def assemble(self, submission: Submission, assignments: list[AssignmentResult]) -> Result:
        result = Result(
            student=submission.student,
            course=self.course.config.title,
            notes=submission.notes,
            assignments=assignments,
            provenance=Provenance(
                submission=submission.digest,
                banks={a.id: self.examiners[a.id].bank.digest for a in assignments},
                versions=VERSIONS,
                confinement=self.launcher.layers,
            ),
        )
        return award_points(result, self.course.config)
