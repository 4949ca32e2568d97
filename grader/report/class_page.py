"""The staff's view of a whole class."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from grader.report.pages import render_page
from grader.report.summary import AssignmentSummary, StudentSummary, summarise
from grader.report.text import number, visible

__all__ = ["StudentSummary", "render_class_page", "summarise"]

BANDS = 10


@dataclass
class Student:
    summary: StudentSummary
    label: str
    file: str | None  # quoted for a URL; None if there is no report
    scores: dict[str, str]  # of the assignments that have one
    unpassed: list[int] = field(default_factory=list)  # the `index` of each task


@dataclass
class TaskRate:
    index: int
    name: str
    anchor: str
    statuses: Counter[str] = field(default_factory=Counter)  # without grader errors

    def percent(self, *statuses: str) -> float:
        return 100 * sum(self.statuses[status] for status in statuses) / max(self.statuses.total(), 1)


@dataclass
class Group:
    """Students who go wrong in one way."""

    task: TaskRate
    symptoms: Counter[str] = field(default_factory=Counter)
    students: list[Student] = field(default_factory=list)


class Tally:
    """The class, counted in one pass."""

    def __init__(self, summaries: Iterable[StudentSummary]) -> None:
        self.titles: dict[str, str] = {}
        self.rates: dict[str, dict[str, TaskRate]] = {}
        self.mistakes: dict[tuple[int, str], Group] = {}
        self.alike: dict[tuple[int, str], Group] = {}
        self.students: list[Student] = []
        for summary in sorted(summaries, key=lambda each: (each.name or each.student).casefold()):
            has_report = summary.state in ("graded", "grader_error")
            file = quote(summary.student, safe="", errors="replace") + ".html" if has_report else None
            student = Student(summary, summary.name or summary.student, file, {})
            self.students.append(student)
            for assignment in summary.assignments:
                self._count(student, assignment)

    def _count(self, student: Student, assignment: AssignmentSummary) -> None:
        self.titles[assignment.id] = assignment.title
        rates = self.rates.setdefault(assignment.id, {})
        student.scores[assignment.id] = number(assignment.score)
        for task in assignment.tasks:
            if task.id not in rates:
                index = sum(map(len, self.rates.values()))
                rates[task.id] = TaskRate(index, task.name, visible(f"{assignment.id}.{task.id}"))
            rate = rates[task.id]
            if task.status == "grader_error":
                student.scores.pop(assignment.id, None)
                continue
            rate.statuses[task.status] += 1
            if task.status != "passed":
                student.unpassed.append(rate.index)
            if way := task.mistake or task.fingerprint:
                groups = self.mistakes if task.mistake else self.alike
                group = groups.setdefault((rate.index, way), Group(rate))
                group.symptoms[task.symptom] += 1
                group.students.append(student)


def render_class_page(
    title: str, summaries: Iterable[StudentSummary], attention: Sequence[str], moved: Sequence[str]
) -> str:
    """The page for the top of the output folder.

    `attention` is what needs a human, besides the students who have no grade: the page lists those itself.
    `moved` says whose score changed since the last run, and why.
    """
    tally = Tally(summaries)
    graded = [student.summary for student in tally.students if student.summary.state == "graded"]
    shares = [100 * summary.score / summary.max_score for summary in graded if summary.max_score]
    bands = Counter(min(max(int(round(share, 6) * BANDS / 100), 0), BANDS - 1) for share in shares)
    return render_page(
        "class.html",
        title=title,
        tally=tally,
        attention=attention,
        moved=moved,
        graded=graded,
        median=statistics.median(shares) if shares else None,
        mean=statistics.fmean(shares) if shares else None,
        full_marks=sum(round(share, 6) >= 100 for share in shares),
        bands=[bands[band] for band in range(BANDS)],
        mistakes=_largest_first(tally.mistakes.values()),
        alike=_largest_first(group for group in tally.alike.values() if len(group.students) > 1),
        sections=sorted({student.summary.section for student in tally.students} - {""}),
    )


def _largest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-len(group.students), group.task.index))
