"""What counts for each student: which hand-in, which result and which decisions."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from grader.course.config import CourseConfig
from grader.report.summary import State
from grader.term.destinations import Destination, destinations
from grader.term.facts import Decision, HandIn, StoredResult
from grader.term.hand_ins import in_order
from grader.term.identities import GivenRoster
from grader.term.records import Records
from grader.term.roster_file import read_roster
from grader.term.students import Directory, Student

Place = tuple[str | None, str | None, str]


def place_of(decision: Decision) -> Place:
    return decision.assignment, decision.task, decision.kind


def result_key(hand_in: HandIn) -> str:
    """Students who hand in the same code share a result."""
    return f"{hand_in.assignment}/{hand_in.code}"


class Share(Struct, kw_only=True):
    """All that one student's grade for one assignment is made from."""

    assignment: str
    hand_ins: list[HandIn]  # oldest first
    counted: HandIn | None
    stored: StoredResult | None
    decisions: list[Decision]
    extension: datetime | None  # from the platform
    absence: State  # if nothing was handed in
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
        if stated := self.decided("submitted"):
            return stated.time
        if self.counted is None:
            return None
        so_far = self.hand_ins[: self.hand_ins.index(self.counted) + 1]
        return next((hand_in.submitted for hand_in in reversed(so_far) if hand_in.submitted), None)


class Account(Struct, kw_only=True):
    student: str
    who: list[str]
    name: str | None
    ids: list[str]
    sections: list[str]
    shares: list[Share]
    overall: list[Decision]  # for the total


class Gradebook:
    """The records as they were when it was made."""

    def __init__(self, records: Records, config: CourseConfig) -> None:
        self.records, self.config = records, config
        order = [assignment.id for assignment in config.assignments]
        with records.transaction():
            stored, hand_ins = records.rosters.all().values(), records.hand_ins.all().values()
            self.stored_results = records.stored_results.all()
            apart = records.apart.all()
        self.dropped = sorted({hand_in.assignment for hand_in in hand_ins} - set(order))
        self.rosters = [
            GivenRoster(read_roster(Path(r.name), r.text), r.assignments, r.column) for r in stored
        ]
        self.directory = Directory(self.rosters, [h for h in hand_ins if h.assignment in order], order, apart)
        self.read_decisions()

    @property
    def lacks_decisions(self) -> bool:
        return self._next_decision != self.records.decisions.next_number()

    def read_decisions(self) -> None:
        self._next_decision = self.records.decisions.next_number()
        self.decisions: dict[Student, list[Decision]] = defaultdict(list)
        for decision in self.records.decisions.all().values():
            for student in self.directory.called(decision.who):
                self.decisions[student].append(decision)
        begun = {hand_in.assignment for student in self.directory.students for hand_in in student.hand_ins}
        for student in list(self.decisions):
            begun |= {
                d.assignment or ""
                for ds in self.in_force(student).values()
                for d in ds
                if d.points is not None
            }
        self.assignments = [assignment for assignment in self.config.assignments if assignment.id in begun]
        vars(self).pop("destinations", None)
        self.group_marks = self._group_marks()

    def _group_marks(self) -> dict[tuple[str, str, str], Decision]:
        """The latest for each assignment, task and way of failing it. It may be a withdrawal."""
        given = [
            (d, s) for s, decisions in self.decisions.items() for d in decisions if d.kind == "group mark"
        ]
        marks = {}
        for mark, student in sorted(given, key=lambda pair: pair[0].batch):
            task = mark.task or ""
            for hand_in in student.hand_ins:
                is_marked = (hand_in.assignment, hand_in.work) == (mark.assignment, mark.work)
                if is_marked and task in self.likenesses(hand_in):
                    marks[hand_in.assignment, task, self.likenesses(hand_in)[task]] = mark
        return marks

    def likenesses(self, hand_in: HandIn) -> dict[str, str]:
        stored = self.stored_results.get(result_key(hand_in))
        return stored.likenesses if stored else {}

    def decisions_on(self, student: Student, assignment: str, counted: HandIn | None) -> list[Decision]:
        """Those in force. A group's mark is for all whose work fails that way, whenever it came in."""
        decisions, group_marks = [], {}
        for (place, task, kind), batch in self.in_force(student).items():
            if place == assignment and kind != "group mark":
                decisions += batch
            elif place == assignment and counted and batch[0].work == counted.work:
                group_marks[task] = batch[0]
        if counted and self.group_marks:
            for task, likeness in self.likenesses(counted).items():
                latest, own = self.group_marks.get((assignment, task, likeness)), group_marks.get(task)
                if latest and (own is None or own.batch < latest.batch):
                    group_marks[task] = latest
        return decisions + [mark for mark in group_marks.values() if not mark.is_withdrawal]

    @cached_property
    def destinations(self) -> list[Destination]:
        return destinations(self.rosters, self.assignments, self.config)

    def in_force(self, student: Student) -> dict[Place, list[Decision]]:
        latest: dict[Place, list[Decision]] = {}
        for decision in self.decisions.get(student, ()):
            earlier = latest.get(place_of(decision), [])
            latest[place_of(decision)] = [old for old in earlier if old.batch == decision.batch] + [decision]
        kept = {place: [d for d in batch if not d.is_withdrawal] for place, batch in latest.items()}
        return {place: batch for place, batch in kept.items() if batch}

    def hand_ins(self, student: Student, assignment: str) -> list[HandIn]:
        return in_order([h for h in student.hand_ins if h.assignment == assignment], self.config)

    def counted(self, student: Student, assignment: str) -> HandIn | None:
        """The one that staff chose, or else the latest with work in it that was meant for the assignment."""
        hand_ins = self.hand_ins(student, assignment)
        if len(hand_ins) < 2:
            return hand_ins[0] if hand_ins else None
        choices = {
            decision.text for decision in self.in_force(student).get((assignment, None, "hand-in"), [])
        }
        if chosen := next((hand_in for hand_in in hand_ins if hand_in.id in choices), None):
            return chosen
        attempted = [hand_in for hand_in in hand_ins if self._is_attempted(hand_in)]
        *earlier, counted = (
            [hand_in for hand_in in attempted if not hand_in.came_along]
            or attempted
            or [hand_in for hand_in in hand_ins if hand_in.has_work]
            or hand_ins[-1:]
        )
        while earlier and earlier[-1].work == counted.work:  # handing the same in again does not make it late
            counted = earlier.pop()
        return counted

    def account(self, student: Student) -> Account:
        decisions = [decision for batch in self.in_force(student).values() for decision in batch]
        rows = [row for person in student.people for row in person.rows.values()]
        ids = [id for each in [p.ids for p in student.people] + [r.ids for r in rows] for id in each.values()]
        return Account(
            student=student.id,
            who=student.who,
            name=student.name,
            ids=sorted({*ids, *(hand_in.owner for hand_in in student.hand_ins)} - {student.id}),
            sections=sorted(
                {name for person in student.people for name in (*person.sections, *person.groups)}
            ),
            shares=[self.share(student, assignment.id) for assignment in self.assignments],
            overall=[decision for decision in decisions if decision.assignment is None],
        )

    def share(self, student: Student, id: str) -> Share:
        counted = self.counted(student, id)
        rows = [row for person in student.people for row in person.rows_for(id, self.rosters)]
        # The latest roster that gives a date is right, as an extension may have been taken back.
        dues = [next((r.due for r in p.rows_for(id, self.rosters) if r.due), None) for p in student.people]
        unsettled = self.directory.unsettled.get((student.people[0], id))
        absence: State = "missing"
        if not rows and any(id in given.assignments for given in self.rosters):
            absence = "not_enrolled"
        if not counted and any(
            id in d.assignments and d.excuses(student.people[0]) for d in self.destinations
        ):
            absence = "excused"
        return Share(
            assignment=id,
            hand_ins=self.hand_ins(student, id),
            counted=counted,
            stored=self.stored_results.get(result_key(counted)) if counted else None,
            decisions=self.decisions_on(student, id, counted),
            extension=max(filter(None, dues), key=datetime.timestamp, default=None),
            absence=absence,
            may_own=sorted(unsettled[0]) if unsettled else [],
        )

    def _is_attempted(self, hand_in: HandIn) -> bool:
        stored = self.stored_results.get(result_key(hand_in))
        return hand_in.has_work and (stored is None or stored.is_attempted)
