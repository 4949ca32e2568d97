"""What counts for each student: which hand-in, which result and which decisions."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec import Struct, json

from grader.course.config import AssignmentConfig, CourseConfig
from grader.lms.roster import Roster
from grader.lms.roster_file import read_roster
from grader.report.summary import State
from grader.term.destinations import Destination, destinations
from grader.term.hand_ins import in_order
from grader.term.matching import GivenRoster
from grader.term.records import Records
from grader.term.schema import Decision, HandIn, StoredResult
from grader.term.students import Directory, Student

Place = tuple[str | None, str | None, str]


def place_of(decision: Decision) -> Place:
    return decision.assignment, decision.task, decision.kind


def result_key(hand_in: HandIn) -> str:
    """Students who hand in the same code share a result."""
    return f"{hand_in.assignment}/{hand_in.code}"


class GradebookEntry(Struct, kw_only=True, array_like=True, gc=False):
    """All that one student's grade for one assignment is made from."""

    assignment: str
    hand_ins: list[HandIn]  # oldest first
    counted: HandIn | None
    stored: StoredResult | None
    decisions: list[Decision]
    extension: datetime | None  # from the platform
    absence: State | None  # if nothing was handed in
    may_own: list[str]  # work that fits this student and others

    def decided(self, kind: str, task: str | None = None) -> Decision | None:
        return next((d for d in self.decisions if (d.kind, d.task) == (kind, task)), None)

    def mark_of(self, task: str) -> Decision | None:
        """The one that gives the task its score: their own, or else their group's."""
        marks = self.decided("mark", task), self.decided("group mark", task)
        return next((mark for mark in marks if mark and mark.points is not None), None)

    @property
    def handed_in(self) -> datetime | None:
        """Work with no time of its own was handed in no earlier than the hand-in before it."""
        stated = self.decided("submitted")
        if stated:
            return stated.time
        if self.counted is None:
            return None
        so_far = self.hand_ins[: self.hand_ins.index(self.counted) + 1]
        return next((hand_in.submitted for hand_in in reversed(so_far) if hand_in.submitted), None)


class Transcript(Struct, kw_only=True, array_like=True, gc=False):
    """All that one student's grades and files are made from."""

    student: str
    who: list[str]
    name: str | None
    ids: list[str]
    sections: list[str]
    entries: list[GradebookEntry]
    overall: list[Decision]  # for the total


def version_of(records: Records) -> object:
    """Differs after any process has changed the course, a roster, a hand-in or a result."""
    return records.version_of_class, records.stored_results.version, records.settings.config


def given_rosters(records: Records) -> list[GivenRoster]:
    return [
        GivenRoster(key, _parsed_roster(stored.name, stored.text), stored.assignments, stored.column)
        for key, stored in records.rosters.all().items()
    ]


@cache
def _parsed_roster(name: str, text: str) -> Roster:
    return read_roster(Path(name), text)


class Gradebook:
    """The records as they were when it was made."""

    def __init__(
        self, records: Records, config: CourseConfig | None = None, earlier: "Gradebook | None" = None
    ) -> None:
        """By default for the course as of the last run. What still holds of `earlier` is taken over."""
        with records.transaction():
            self.version = version_of(records)
            self.config = config or json.decode(records.settings.config, type=CourseConfig)
            self.records, self.rosters = records, given_rosters(records)
            self.stored_results = records.stored_results.all()
            hand_ins, apart = records.hand_ins.all().values(), set(records.apart.all())
            order = [assignment.id for assignment in self.config.assignments]
            self._class: object = records.version_of_class, order
        self.dropped = sorted({hand_in.assignment for hand_in in hand_ins} - set(order))
        if earlier and earlier._class == self._class:
            self.directory: Directory = earlier.directory
        else:
            self.directory = Directory(
                self.rosters, [h for h in hand_ins if h.assignment in order], order, apart
            )
        self._handed_in = {id for student in self.directory.students for id in student.by_assignment}
        self.assignments: list[AssignmentConfig] = []  # those that have begun
        self.destinations: list[Destination] = []
        self.decisions: dict[Student, list[Decision]] = defaultdict(list)  # all, oldest first
        # The latest for each assignment, task and way of failing it. It may be a withdrawal.
        self.group_marks: dict[tuple[str, str, str], Decision] = {}
        self._latest: dict[tuple[Student, str | None], dict[Place, list[Decision]]] = defaultdict(dict)
        self._next_decision = 1
        self.read_decisions()

    @property
    def lacks_decisions(self) -> bool:
        return self._next_decision != self.records.decisions.next_number()

    def read_decisions(self) -> None:
        """Catch up with those that were stored since. None is ever changed or deleted."""
        first, self._next_decision = self._next_decision, self.records.decisions.next_number()
        for decision in self.records.decisions.numbered(first, self._next_decision):
            for student in self.directory.called(decision.who):
                self._add(student, decision)
        assignments = [assignment for assignment in self.config.assignments if self._is_begun(assignment.id)]
        if assignments != self.assignments:
            self.assignments = assignments
            self.destinations = destinations(self.rosters, assignments, self.config)

    def _add(self, student: Student, decision: Decision) -> None:
        self.decisions[student].append(decision)
        latest = self._latest[student, decision.assignment]
        batch = [old for old in latest.get(place_of(decision), ()) if old.batch == decision.batch]
        latest[place_of(decision)] = [*batch, decision]
        if decision.kind != "group mark":
            return
        task = decision.task or ""
        for hand_in in student.by_assignment.get(decision.assignment or "", ()):
            failure_group = self._failure_groups(hand_in).get(task)
            if failure_group and hand_in.work == decision.work:
                self.group_marks[hand_in.assignment, task, failure_group] = decision

    def _is_begun(self, assignment: str) -> bool:
        """Whether anybody has handed it in, or been given points for it."""
        if assignment in self._handed_in:
            return True
        decided = (d for student in self.decisions for d in self.in_force(student, assignment))
        return any(decision.points is not None for decision in decided)

    def _failure_groups(self, hand_in: HandIn) -> dict[str, str]:
        stored = self.stored_results.get(result_key(hand_in))
        return stored.failure_groups if stored else {}

    def _decisions_on(self, student: Student, assignment: str, counted: HandIn | None) -> list[Decision]:
        """Those in force. A group's mark is for all whose work fails that way, whenever it came in."""
        decisions, group_marks = [], {}
        for decision in self.in_force(student, assignment):
            if decision.kind != "group mark":
                decisions.append(decision)
            elif counted and decision.work == counted.work:
                group_marks[decision.task] = decision
        if counted and self.group_marks:
            for task, failure_group in self._failure_groups(counted).items():
                latest, own = self.group_marks.get((assignment, task, failure_group)), group_marks.get(task)
                if latest and (own is None or own.batch < latest.batch):
                    group_marks[task] = latest
        for mark in group_marks.values():
            if not mark.is_withdrawal:
                decisions.append(mark)
        return decisions

    def in_force(self, student: Student, assignment: str | None) -> list[Decision]:
        """The latest batch of each task and kind, unless it was withdrawn. None stands for the total."""
        batches = self._latest.get((student, assignment))
        if not batches:
            return []
        return [decision for batch in batches.values() for decision in batch if not decision.is_withdrawal]

    def hand_ins(self, student: Student, assignment: str) -> list[HandIn]:
        return in_order(student.by_assignment.get(assignment, ()), self.config)

    def counted(self, student: Student, assignment: str) -> HandIn | None:
        """The one that staff chose, or else the latest with work in it that was meant for the assignment."""
        hand_ins = student.by_assignment.get(assignment, [])
        if len(hand_ins) < 2:
            return hand_ins[0] if hand_ins else None
        hand_ins = self.hand_ins(student, assignment)
        choices = {d.text for d in self.in_force(student, assignment) if d.kind == "hand-in"}
        for hand_in in hand_ins:
            if hand_in.id in choices:
                return hand_in
        attempted = [hand_in for hand_in in hand_ins if self._is_attempted(hand_in)]
        meant_for_it = [hand_in for hand_in in attempted if not hand_in.came_along]
        with_files = [hand_in for hand_in in hand_ins if hand_in.has_work]
        own_files = [hand_in for hand_in in with_files if not hand_in.came_along]
        # The best kind there is.
        *earlier, counted = meant_for_it or attempted or own_files or with_files or hand_ins[-1:]
        while earlier and earlier[-1].work == counted.work:  # handing the same in again does not make it late
            counted = earlier.pop()
        return counted

    def carries_overall(self, ids: Sequence[str]) -> bool:
        """Whether a grade for these assignments includes the adjustments to the total.

        Those go with a sum of assignments and with no single one. Of two separate sums, the earlier has them.
        """
        if len(ids) == 1:
            return len(self.assignments) == 1
        order = [assignment.id for assignment in self.config.assignments]
        for other in (each.assignments for each in self.destinations if each.column):
            is_separate_sum = len(other) > 1 and set(other).isdisjoint(ids)
            if is_separate_sum and order.index(other[0]) < order.index(ids[0]):
                return False
        return True

    def transcript(self, student: Student) -> Transcript:
        ids, sections = {hand_in.owner for hand_in in student.hand_ins}, set[str]()
        for person in student.people:
            sections.update(person.sections, person.groups)
            ids.update(person.ids.values())
            for row in person.rows.values():
                ids.update(row.ids.values())
        return Transcript(
            student=student.id,
            who=student.who,
            name=student.name,
            ids=sorted(ids - {student.id}),
            sections=sorted(sections),
            entries=[self.entry(student, assignment.id) for assignment in self.assignments],
            overall=self.in_force(student, None),
        )

    def entry(self, student: Student, id: str) -> GradebookEntry:
        counted = self.counted(student, id)
        unsettled = self.directory.unsettled.get((student.people[0], id))
        return GradebookEntry(
            assignment=id,
            hand_ins=self.hand_ins(student, id),
            counted=counted,
            stored=self.stored_results.get(result_key(counted)) if counted else None,
            decisions=self._decisions_on(student, id, counted),
            extension=self._extension(student, id),
            absence=None if counted else self._absence(student, id),
            may_own=sorted(unsettled[0]) if unsettled else [],
        )

    def _extension(self, student: Student, assignment: str) -> datetime | None:
        latest = None
        for person in student.people:
            due = person.due(assignment)
            if due and (latest is None or due.timestamp() > latest.timestamp()):
                latest = due
        return latest

    def _absence(self, student: Student, assignment: str) -> State:
        if any(assignment in d.assignments and d.excuses(student.people[0]) for d in self.destinations):
            return "excused"
        has_roster = any(assignment in given.assignments for given in self.rosters)
        is_listed = any(assignment in person.rows_for for person in student.people)
        return "not_enrolled" if has_roster and not is_listed else "missing"

    def _is_attempted(self, hand_in: HandIn) -> bool:
        stored = self.stored_results.get(result_key(hand_in))
        return hand_in.has_work and (stored is None or stored.is_attempted)
