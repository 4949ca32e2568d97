"""The little that a class run keeps of each result."""

from typing import Literal

from msgspec import Struct

from grader.report.outline import TaskOutline, outline
from grader.report.text import clip
from grader.result import Result, TaskStatus

State = Literal["graded", "grader_error", "missing", "refused"]


class TaskSummary(Struct, array_like=True, gc=False):
    id: str
    name: str
    status: TaskStatus
    score: float
    max_score: float
    mistake: str | None = None
    fingerprint: str | None = None
    symptom: str = ""  # the diagnosis, or else what the first failure says


class AssignmentSummary(Struct, array_like=True):
    id: str
    title: str
    score: float
    max_score: float
    tasks: list[TaskSummary]


class StudentSummary(Struct, kw_only=True, omit_defaults=True):
    """Of a student who is missing or refused, give `student`, `state` and `reason`."""

    student: str
    name: str | None = None
    section: str = ""
    state: State = "graded"
    reason: str = ""
    score: float = 0.0  # a grade only when the state is "graded"
    max_score: float = 0.0
    assignments: list[AssignmentSummary] = []


def summarise(result: Result) -> StudentSummary:
    assignments = [
        AssignmentSummary(a.result.id, a.title, a.result.score, a.result.max_score, list(map(_task, a.tasks)))
        for a in outline(result).assignments
    ]
    broken = [task.target or task.id for task in result.tasks if task.status == "grader_error"]
    return StudentSummary(
        student=result.student,
        name=result.name,
        state="grader_error" if broken else "graded",
        reason=clip("in " + ", ".join(broken), 200) if broken else "",
        score=result.score,
        max_score=result.max_score,
        assignments=assignments,
    )


def _task(task: TaskOutline) -> TaskSummary:
    result = task.result
    summary = TaskSummary(result.id, task.name, result.status, result.score, result.max_score)
    if result.diagnosis:
        summary.mistake, summary.symptom = result.mistake or result.diagnosis, result.diagnosis
    elif result.status == "failed":
        summary.fingerprint = result.fingerprint
        summary.symptom = clip(task.lead.message, 200) if task.lead else ""
    return summary
