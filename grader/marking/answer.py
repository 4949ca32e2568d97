"""One student's work on one task, with its mark."""

from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from grader.course.config import AssignmentConfig, TaskConfig
from grader.files import digest
from grader.term.doubts import moved_under
from grader.term.facts import Decision, HandIn, Marking
from grader.term.policy import marked_score
from grader.term.students import Student


def alias_of(handle: str) -> str:
    """Stands for a student where names are hidden. It is the same in every copy of the folder."""
    return f"s{digest([handle])[:10]}"


@dataclass
class Checked:
    """What the checks made of a task."""

    score: float = 0.0
    symptom: str = ""
    likeness: str | None = None  # equal for students who failed it alike
    slip: str = ""  # the line whose edit makes it pass, where its answers earn less than a near miss would


@dataclass(eq=False)
class Answer:
    student: Student
    alias: str
    assignment: AssignmentConfig
    task: TaskConfig
    hand_in: HandIn  # the one that counts
    checked: Checked
    mark: Decision | None  # their own
    group_mark: Decision | None

    @cached_property
    def place(self) -> str:
        return f"{self.assignment.id}.{self.task.id}"

    @cached_property
    def id(self) -> str:
        return f"{self.place}/{self.alias}"

    @property
    def group(self) -> str | None:
        """The id of those who failed this task alike."""
        return f"{self.place}/g{self.checked.likeness}" if self.checked.likeness else None

    @property
    def own_score(self) -> float | None:
        return self._score_by(self.mark)

    @property
    def score_without_own_mark(self) -> float | None:
        by_group = self._score_by(self.group_mark)
        return self.checked.score if by_group is None and not self.task.manual else by_group

    @property
    def score(self) -> float | None:
        return self.score_without_own_mark if self.own_score is None else self.own_score

    @property
    def marking(self) -> Marking:
        """Of their own mark. A typed score is given as it now counts."""
        if self.mark is None:
            return Marking()
        marking = self.mark.marking or Marking(score=self.mark.points, comment=self.mark.text)
        return marking if marking.score is None else replace(marking, score=self.own_score)

    @property
    def is_done(self) -> bool:
        if self.task.manual:
            return self.own_score is not None
        return self.mark is not None or self.group_mark is not None

    @property
    def doubt(self) -> str:
        """Why their own mark should be looked at again."""
        if self.mark is None or self.mark.points is None:
            return ""
        if self.mark.work != self.hand_in.work:
            return "The work has changed since it was marked."
        return moved_under(self.mark, self.checked.score, self.task.points)

    def _score_by(self, mark: Decision | None) -> float | None:
        if mark is None or mark.points is None:
            return None
        return marked_score(mark, self.checked.score, self.task.points)
