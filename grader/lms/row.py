"""The little that the exports need to know of each student."""

from typing import Literal

from msgspec import Struct

from grader.result import Result

State = Literal["graded", "missing", "refused", "grader_error"]


class Row(Struct):
    student: str
    state: State
    reason: str = ""  # why there is no grade
    score: float | None = None
    scores: dict[str, float] = {}  # by "<assignment>" and "<assignment>.<task>"
    late: float | None = None  # points lost, as a negative number; None if on time
    manual: float | None = None
    attempted: list[str] = []  # assignment ids

    @classmethod
    def of(cls, result: Result) -> "Row":
        """From a result to which the policy has been applied."""
        if result.has_grader_error:
            return cls(result.student, "grader_error", "The grader failed on a task. See the staff report.")
        row = cls(result.student, "graded", score=result.score)
        for assignment in result.assignments:
            row.scores[assignment.id] = assignment.score
            row.scores |= {f"{assignment.id}.{task.id}": task.score for task in assignment.tasks}
            if any(task.status != "not_attempted" for task in assignment.tasks):
                row.attempted.append(assignment.id)
        changes = ([a.points for a in result.adjustments if a.kind == kind] for kind in ("late", "manual"))
        row.late, row.manual = (sum(points) if points else None for points in changes)
        return row
