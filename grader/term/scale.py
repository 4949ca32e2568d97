"""From the course's points to a platform's."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.course.config import CourseConfig
from grader.report.summary import StudentSummary
from grader.report.text import number


@dataclass(frozen=True)
class Scale:
    most: float  # in the course
    possible: float  # on the platform

    @classmethod
    def of(cls, config: CourseConfig, ids: Sequence[str], possible: float | None) -> "Scale":
        most = round(
            sum(t.points for a in config.assignments if a.id in ids for t in a.tasks if not t.bonus), 6
        )
        return cls(most, possible or most)

    def points(self, score: float) -> float:
        return round(score * self.possible / self.most, 2) if self.most else score

    @property
    def remark(self) -> str:
        if self.possible == self.most:
            return ""
        return f", scaled from {number(self.most)} to {number(self.possible)} points"

    def fault(self, graded: Sequence[StudentSummary]) -> str | None:
        """Why these students' grades must not be scaled, if so."""
        if self.possible <= self.most:
            return None
        added = sum((summary.manual or 0) > 0 for summary in graded)
        is_passed = any((summary.score or 0) > self.most for summary in graded)
        if 2 * added > len(graded) and is_passed:
            return (
                f"It gives {number(self.possible)} points and the "
                f"course {number(self.most)}, and most students have points added, which scaling would "
                "inflate. If those are for a part marked by hand, add it as a task with `manual: true` and "
                "name it in their rows. If not, make the two maximums equal."
            )
        return None
