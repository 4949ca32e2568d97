"""The staff's view of a whole class."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import get_args
from urllib.parse import quote

from grader.report.pages import render_page
from grader.report.summary import STATES, AssignmentSummary, Attention, Change, StudentSummary, Urgency
from grader.report.text import clip, listing, number, visible

BANDS = 10
_LONGEST_LINE = 2000
_BATCHES_SHOWN = 30  # of the history. The rest is in its sheet


@dataclass
class Student:
    summary: StudentSummary
    row: int
    file: str  # quoted for a URL
    scores: dict[int, str] = field(default_factory=dict)  # by the `index` of each task that has one
    tags: set[str] = field(default_factory=set)  # what the table can be filtered by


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
    """Students who go wrong in one way, by what their reports say."""

    task: TaskRate
    symptoms: dict[str, list[Student]] = field(default_factory=lambda: defaultdict(list))

    @property
    def size(self) -> int:
        return sum(map(len, self.symptoms.values()))

    @property
    def commonest_first(self) -> list[tuple[str, list[Student]]]:
        return sorted(self.symptoms.items(), key=lambda item: -len(item[1]))


class Tally:
    """The class, counted in one pass."""

    def __init__(self, summaries: Iterable[StudentSummary]) -> None:
        self.titles: dict[str, str] = {}
        self.rates: dict[str, dict[str, TaskRate]] = {}
        self.mistakes: dict[tuple[int, str], Group] = {}
        self.alike: dict[tuple[int, str], Group] = {}
        self.students: dict[str, Student] = {}
        for row, summary in enumerate(
            sorted(summaries, key=lambda each: (each.label.casefold(), each.student))
        ):
            student = Student(summary, row, quote(summary.student, safe="", errors="replace") + ".html")
            self.students[summary.student] = student
            student.tags |= {"late"} if summary.late is not None else set()
            student.tags |= {"adjusted"} if summary.manual is not None else set()
            for assignment in summary.assignments:
                self._count(student, assignment)

    def _count(self, student: Student, assignment: AssignmentSummary) -> None:
        self.titles[assignment.id] = assignment.title
        rates = self.rates.setdefault(assignment.id, {})
        student.tags.add(assignment.state)
        for task in assignment.tasks:
            if task.id not in rates:
                index = sum(map(len, self.rates.values()))
                rates[task.id] = TaskRate(index, task.name, visible(f"{assignment.id}.{task.id}"))
            rate = rates[task.id]
            if task.status == "grader_error":
                continue
            rate.statuses[task.status] += 1
            if task.status != "unmarked":
                student.scores[rate.index] = number(task.score)
            if task.status not in ("passed", "marked"):
                student.tags.add(str(rate.index))
            if task.mistake:
                self.mistakes.setdefault((rate.index, task.mistake), Group(rate)).symptoms[
                    task.symptom
                ].append(student)
            elif task.fingerprint:
                self.alike.setdefault((rate.index, task.fingerprint), Group(rate)).symptoms[
                    task.symptom
                ].append(student)


def gathered(attention: Iterable[Attention]) -> list[tuple[Attention, list[str]]]:
    """Each thing to say, the most urgent first, with all the students whom it is about."""
    students: dict[Attention, list[str]] = {}
    for each in attention:
        line = Attention(clip(each.text, _LONGEST_LINE), None, each.assignment, each.urgency)
        students.setdefault(line, []).extend(filter(None, [each.student]))
    return sorted(students.items(), key=lambda item: get_args(Urgency).index(item[0].urgency))


def render_class_page(
    course: str,
    summaries: Iterable[StudentSummary],
    attention: Sequence[Attention] = (),
    history: Sequence[Change] = (),
    latest: Sequence[str] = (),
) -> str:
    """The page for the top of the output folder. `latest` are the assignments that were last graded."""
    tally = Tally(summaries)
    everyone = [student.summary for student in tally.students.values()]
    graded = [summary for summary in everyone if summary.state == "graded"]
    shares = [100 * (summary.score or 0) / summary.max_score for summary in graded if summary.max_score]
    bands = Counter(min(max(int(round(share, 6) * BANDS / 100), 0), BANDS - 1) for share in shares)
    batches: dict[tuple[str, str | None, str], list[Change]] = defaultdict(list)
    for change in reversed(history):
        batches[change.time, change.assignment, change.reason].insert(0, change)
    # What the last download was for comes first, as earlier weeks have been seen to.
    lines = sorted(gathered(attention), key=lambda item: item[0].assignment not in (None, *latest))
    return render_page(
        "class.html",
        course=course,
        latest=listing([tally.titles[id] for id in latest if id in tally.titles]),
        tally=tally,
        states=STATES,
        attention={
            urgency: [line for line in lines if line[0].urgency == urgency] for urgency in get_args(Urgency)
        },
        history=list(batches.values())[:_BATCHES_SHOWN],
        graded=graded,
        median=statistics.median(shares) if shares else None,
        mean=statistics.fmean(shares) if shares else None,
        full_marks=sum(round(share, 6) >= 100 for share in shares),
        bands=[bands[band] for band in range(BANDS)],
        mistakes=_largest_first(tally.mistakes.values()),
        alike=_largest_first(group for group in tally.alike.values() if group.size > 1),
        sections={name: at for at, name in enumerate(sorted({n for s in everyone for n in s.sections}))},
        has_late=any(summary.late is not None for summary in everyone),
        has_manual=any(summary.manual is not None for summary in everyone),
    )


def _largest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-group.size, group.task.index))
