"""One student's work on one task, with its mark."""

from dataclasses import dataclass
from functools import cached_property

from grader.course.config import AssignmentConfig, TaskConfig
from grader.files import digest
from grader.report.summary import TaskSummary
from grader.term.doubts import moved_under
from grader.term.facts import Decision, HandIn, Marking
from grader.term.students import Student


def alias_of(handle: str) -> str:
    """Stands for a student where names are hidden. It is the same in every copy of the folder."""
    return f"s{digest([handle])[:10]}"


@dataclass(eq=False)
class Answer:
    student: Student
    alias: str
    assignment: AssignmentConfig
    task: TaskConfig
    hand_in: HandIn  # the one that counts
    checked: TaskSummary | None  # what the checks made of it, unless the task is manual
    mark: Decision | None

    @cached_property
    def place(self) -> str:
        return f"{self.assignment.id}.{self.task.id}"

    @cached_property
    def id(self) -> str:
        return f"{self.place}/{self.alias}"

    @property
    def marking(self) -> Marking:
        if self.mark is None:
            return Marking()
        return self.mark.marking or Marking(start=self.mark.points, comment=self.mark.text)

    @property
    def points(self) -> float | None:
        """The score of a manual task, or what is added to any other."""
        return self.mark.points if self.mark else None

    @property
    def is_done(self) -> bool:
        return self.points is not None or (self.mark is not None and not self.task.manual)

    @property
    def takes_group_mark(self) -> bool:
        """A group's mark leaves alone those who have one of their own."""
        return self.mark is None or self.marking.is_shared

    @property
    def score(self) -> float | None:
        if self.checked is None:
            return None if self.points is None else min(self.points, self.task.points)
        return min(max(self.checked.score + (self.points or 0), 0), self.task.points)

    @property
    def limits(self) -> tuple[float, float]:
        """Of its points."""
        automatic = self.checked.score if self.checked else 0
        return 0 - automatic, round(self.task.points - automatic, 6)

    @property
    def doubt(self) -> str:
        """Why its mark should be looked at again."""
        if self.mark is None:
            return ""
        if self.mark.work != self.hand_in.work:
            return "The work has changed since it was marked."
        return moved_under(self.mark, self.checked.score if self.checked else 0, self.task.points)

    @cached_property
    def likeness(self) -> str | None:
        """Equal for students who failed this task alike."""
        key = self.checked and (self.checked.mistake or self.checked.fingerprint)
        return f"{self.place}/g{digest([key])[:10]}" if key else None
