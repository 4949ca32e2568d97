"""The staff's view of a whole class."""

import html
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import get_args
from urllib.parse import quote

from markupsafe import Markup

from grader.report.summary import (
    ROW_HEADER,
    STATES,
    AssignmentSummary,
    Attention,
    ScoreChange,
    StudentSummary,
    TaskSummary,
    Urgency,
)
from grader.report.templating import render_page
from grader.report.text import clip, count, listing, number, visible
from grader.result import Failure, Score

BANDS = 10
_LONGEST_LINE = 2000
_BATCHES_SHOWN = 30  # of the history. The rest is in its sheet
_FEWEST_ALIKE = 3  # two students who fail alike may just have worked together


class StudentRow:
    """A large class has too many links and cells for a template's macros, so they are made here."""

    def __init__(self, summary: StudentSummary, row: int, label: str) -> None:
        """`label` has their id, if another has the same name."""
        self.summary, self.row, self.label = summary, row, label
        self.state, self.score, self.late, self.manual = (
            summary.state,
            summary.score,
            summary.late,
            summary.manual,
        )
        self.file = quote(summary.student, safe="", errors="replace") + ".html"
        self.scores: dict[int, str] = {}  # by the `index` of each task that has one
        self.tags: set[str] = set()  # what the table can be filtered by
        if self.late is not None:
            self.tags.add("late")
        if self.manual is not None:
            self.tags.add("adjusted")
        self._link_end = f'" title="{html.escape(summary.student)}" dir="auto">{html.escape(label)}</a>'

    def link(self, anchor: str = "") -> Markup:
        """To the staff's report, or else to their row. `anchor` is quoted for a URL."""
        address = f"staff/reports/{self.file}{anchor}" if self.summary.has_report else f"#row{self.row}"
        return Markup(f'<a href="{address}{self._link_end}')

    def scores_of(self, tasks: int) -> str:
        return ",".join([self.scores.get(index, "") for index in range(tasks)])

    @property
    def assignment_cells(self) -> Markup:
        return Markup("".join(map(_assignment_cell, self.summary.assignments)))


def _assignment_cell(summary: AssignmentSummary) -> str:
    text = (
        f'<span class="tag">{STATES[summary.state]}</span>'
        if summary.score is None
        else number(summary.score)
    )
    if summary.days_late:
        slip = f", {summary.slip_days} slip" if summary.slip_days else ""
        text += f" <small>{count(summary.days_late, 'day')} late{slip}</small>"
    return f'<td class="num">{text}</td>'


@dataclass
class TaskRate:
    index: int
    assignment: str
    id: str
    name: str
    statuses: Counter[str] = field(default_factory=Counter)  # without grader errors
    # Those who failed and have no score from staff, by their wrong answers and again by their mistake.
    failing: dict[str, list[StudentRow]] = field(default_factory=lambda: defaultdict(list))
    contestants: list[tuple[StudentRow, Score]] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return visible(f"{self.assignment}.{self.id}")

    @property
    def attempts(self) -> int:
        return self.statuses["passed"] + self.statuses["failed"]

    @property
    def most_alike(self) -> list[StudentRow]:
        """Those who failed alike, if they are most of those who attempted it. Then the check may be wrong."""
        students = max(self.failing.values(), key=len, default=[])
        return students if len(students) >= _FEWEST_ALIKE and 2 * len(students) > self.attempts else []

    @property
    def ranking(self) -> list[tuple[int, StudentRow, Score]]:
        """The best first. Equal scores share a rank."""
        ranks: dict[float, int] = {}
        best_first = sorted(
            self.contestants, key=lambda c: -c[1].value if c[1].higher_is_better else c[1].value
        )
        return [
            (ranks.setdefault(score.value, at), student, score)
            for at, (student, score) in enumerate(best_first, 1)
        ]

    def percent(self, *statuses: str) -> float:
        return 100 * sum(self.statuses[status] for status in statuses) / max(self.statuses.total(), 1)


@dataclass
class FailingGroup:
    """Students who go wrong in one way, by what their reports say."""

    task: TaskRate
    symptoms: dict[str, list[StudentRow]] = field(default_factory=lambda: defaultdict(list))

    @property
    def size(self) -> int:
        return sum(map(len, self.symptoms.values()))

    @property
    def commonest_first(self) -> list[tuple[str, list[StudentRow]]]:
        return sorted(self.symptoms.items(), key=lambda item: -len(item[1]))


class Tally:
    """The class, counted in one pass."""

    def __init__(self, summaries: Iterable[StudentSummary]) -> None:
        self.titles: dict[str, str] = {}
        self.rates: dict[str, dict[str, TaskRate]] = {}
        self.mistakes: dict[tuple[int, str | None], FailingGroup] = {}
        self.alike: dict[tuple[int, str | None], FailingGroup] = {}
        self.students: dict[str, StudentRow] = {}
        ordered = sorted(summaries, key=lambda each: (each.label.casefold(), each.student))
        namesakes = Counter(summary.label for summary in ordered)
        for row, summary in enumerate(ordered):
            label = f"{summary.label} ({summary.student})" if namesakes[summary.label] > 1 else summary.label
            self.students[summary.student] = student = StudentRow(summary, row, label)
            for assignment in summary.assignments:
                self._count(student, assignment)

    @property
    def tasks(self) -> list[TaskRate]:
        return [rate for rates in self.rates.values() for rate in rates.values()]

    def _count(self, student: StudentRow, assignment: AssignmentSummary) -> None:
        self.titles[assignment.id] = assignment.title
        rates = self.rates.setdefault(assignment.id, {})
        student.tags.add(assignment.state)
        for task in assignment.tasks:
            if task.id not in rates:
                rates[task.id] = TaskRate(len(self.tasks), assignment.id, task.id, task.name)
            rate = rates[task.id]
            if task.status == "grader_error":
                continue
            rate.statuses[task.status] += 1
            if task.status != "unmarked":
                student.scores[rate.index] = number(task.score)
            if task.status not in ("passed", "marked"):
                student.tags.add(str(rate.index))
            if task.contest:
                rate.contestants.append((student, task.contest))
            if task.mistake or task.fingerprint:
                self._group(student, task, rate)

    def _group(self, student: StudentRow, task: TaskSummary, rate: TaskRate) -> None:
        if task.status == "failed" and not task.is_set_by_staff:
            for way in filter(None, (task.fingerprint, task.mistake)):
                rate.failing[way].append(student)
        groups = self.mistakes if task.mistake else self.alike
        key = rate.index, task.mistake or task.fingerprint
        if key not in groups:
            groups[key] = FailingGroup(rate)
        groups[key].symptoms[task.symptom].append(student)


@dataclass
class Advice:
    """One thing to say, with all the students whom it is about."""

    text: str
    assignment: str | None
    urgency: Urgency
    students: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)  # of adjustments


def gathered(attention: Iterable[Attention]) -> list[Advice]:
    """The most urgent first."""
    found: dict[tuple[str, str | None, Urgency], Advice] = {}
    for each in attention:
        key = clip(each.text, _LONGEST_LINE), each.assignment, each.urgency
        if key not in found:
            found[key] = Advice(*key)
        if each.student:
            found[key].students.append(each.student)
        if each.row:
            found[key].rows.append(each.row)
    return sorted(found.values(), key=lambda advice: get_args(Urgency).index(advice.urgency))


def render_class_page(
    course: str,
    summaries: Iterable[StudentSummary],
    attention: Sequence[Attention] = (),
    history: Sequence[ScoreChange] = (),
    latest: Sequence[str] = (),
    evidence: Callable[[str, str, str], Failure | None] = lambda student, assignment, task: None,
) -> str:
    """The page for the top of the output folder. `latest` are the assignments that were last graded.

    `evidence` gives the first failure in a student's report of a task.
    """
    tally = Tally(summaries)
    everyone = tally.students.values()
    graded = [student for student in everyone if student.state == "graded"]
    shares = []
    for student in graded:
        most = student.summary.max_score
        if most:
            shares.append(100 * (student.score or 0) / most)
    bands = Counter(min(max(int(round(share, 6) * BANDS / 100), 0), BANDS - 1) for share in shares)
    batches: dict[tuple[str, str | None, str], list[ScoreChange]] = defaultdict(list)
    for change in reversed(history):
        batches[change.time, change.assignment, change.reason].insert(0, change)
    # What the last download was for comes first, as earlier weeks have been seen to.
    lines = sorted(gathered(attention), key=lambda line: line.assignment not in (None, *latest))
    suspects = []
    for task in tally.tasks:
        students = task.most_alike
        if students:
            suspects.append((task, students, evidence(students[0].summary.student, task.assignment, task.id)))
    sections = sorted({name for student in everyone for name in student.summary.sections})
    return render_page(
        "class.html",
        course=course,
        latest=listing([tally.titles[id] for id in latest if id in tally.titles]),
        tally=tally,
        links=_links,
        states=STATES,
        row_header=ROW_HEADER,
        suspects=suspects,
        attention={
            urgency: [line for line in lines if line.urgency == urgency] for urgency in get_args(Urgency)
        },
        history=list(batches.values())[:_BATCHES_SHOWN],
        graded=graded,
        median=statistics.median(shares) if shares else None,
        mean=statistics.fmean(shares) if shares else None,
        full_marks=sum(round(share, 6) >= 100 for share in shares),
        bands=[bands[band] for band in range(BANDS)],
        mistakes=_largest_first(tally.mistakes.values()),
        alike=_largest_first(group for group in tally.alike.values() if group.size > 1),
        sections={name: at for at, name in enumerate(sections)},
        has_late=any(student.late is not None for student in everyone),
        has_manual=any(student.manual is not None for student in everyone),
    )


def _links(students: Iterable[StudentRow], anchor: str) -> Markup:
    return Markup("".join([f"{student.link(anchor)} " for student in students]))


def _largest_first(groups: Iterable[FailingGroup]) -> list[FailingGroup]:
    return sorted(groups, key=lambda group: (-group.size, group.task.index))
