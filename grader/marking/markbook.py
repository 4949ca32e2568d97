"""The term as a marker sees it: answers, their marks, and each task's rubric."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from grader.course.config import AssignmentConfig, TaskConfig
from grader.errors import UsageError
from grader.files import digest
from grader.marking import rubric as rubrics
from grader.report.summary import failure_groups, task_summary
from grader.term.attention import moved_under
from grader.term.gradebook import Gradebook, result_key
from grader.term.policy import checked_result, marked_score
from grader.term.schema import Decision, HandIn, Marking, Rubric, SheetMark
from grader.term.students import Student
from grader.term.term import Term

_USUAL_CREDIT = 0.5  # of a task's points, for one slip, in a course that has no `near_miss_share`


def alias_of(handle: str) -> str:
    """Stands for a student where names are hidden. It is the same in every copy of the folder."""
    return f"s{digest([handle])[:10]}"


@dataclass
class Checked:
    """What the checks made of a task."""

    score: float = 0.0
    symptom: str = ""
    failure_group: str | None = None  # equal for students who failed it alike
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
        return f"{self.place}/g{self.checked.failure_group}" if self.checked.failure_group else None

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

    @property
    def marked_instead(self) -> HandIn | None:
        """The hand-in that their mark was given for, if other work counts now."""
        if self.mark is None or self.mark.work == self.hand_in.work:
            return None
        return next(
            (h for h in self.student.by_assignment[self.assignment.id] if h.work == self.mark.work), None
        )

    def _score_by(self, mark: Decision | None) -> float | None:
        if mark is None or mark.points is None:
            return None
        return marked_score(mark, self.checked.score, self.task)


class Roll:
    """What is known of the students, and does not change with a mark."""

    def __init__(self, book: Gradebook) -> None:
        self.book, students = book, book.directory.students
        self.aliases = {student: alias_of(student.who[0]) for student in students}
        self.numbers = {s: at for at, s in enumerate(sorted(students, key=self.aliases.__getitem__), 1)}
        self._namesakes = Counter(student.name for student in students)

    @cached_property
    def by_alias(self) -> dict[str, Student]:
        """Also by those that they had before a new roster came."""
        found = {}
        for student in self.aliases:
            for person in student.people:
                for handle in person.handles:
                    found[alias_of(handle)] = student
        return found

    def label(self, student: Student, hide_names: bool) -> str:
        if hide_names:
            return f"Student {self.numbers[student]}"
        if student.name and self._namesakes[student.name] > 1:
            return f"{student.name} ({student.id})"
        return student.name or student.id

    @cached_property
    def sharers(self) -> dict[str, list[Student]]:
        """Of each hand-in, by its id. There are several if members of a group have grades of their own."""
        found = defaultdict(list)
        for student in self.aliases:
            for hand_in in student.hand_ins:
                found[hand_in.id].append(student)
        return found

    def order(self, student: Student, hide_names: bool) -> tuple[str, int]:
        return "" if hide_names else (student.name or student.id).casefold(), self.numbers[student]


class Markbook:
    def __init__(self, term: Term) -> None:
        self.term, self.records = term, term.records
        self.roll = Roll(term.book)
        self._checked: dict[tuple[str, str], dict[str, Checked]] = {}
        self._to_look_at: dict[str, dict[Student, tuple[object, list[Answer]]]] = defaultdict(dict)

    def refresh(self) -> None:
        """Catch up with other threads and processes. Answers and students from before are then void."""
        book = self.term.book
        if book is not self.roll.book:
            if book.config != self.roll.book.config:
                self._checked.clear()
            self.roll = Roll(book)
            self._to_look_at.clear()

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """All that is stored inside is stored together, and nobody else stores anything meanwhile."""
        with self.records.transaction():
            self.refresh()
            yield
        self.refresh()

    def answers_of(self, student: Student, assignment: AssignmentConfig) -> list[Answer]:
        """One for each task, if their work was graded."""
        entry = self.roll.book.entry(student, assignment.id)
        # A grade or an excusal stands for the whole assignment, so no mark would count.
        if entry.counted is None or entry.counted.refusal or entry.decided("grade"):
            return []
        alias, checked, answers = self.roll.aliases[student], self._checks(assignment, entry.counted), []
        for task in assignment.tasks:
            marks = entry.decided("mark", task.id), entry.decided("group mark", task.id)
            answers.append(Answer(student, alias, assignment, task, entry.counted, checked[task.id], *marks))
        return answers

    def answer(self, student: Student, place: str) -> Answer | None:
        assignment = self._assignment_of(place)
        answers = self.answers_of(student, assignment) if assignment else []
        return next((answer for answer in answers if answer.place == place), None)

    def to_look_at(self, assignment: AssignmentConfig) -> list[Answer]:
        """The class's answers that may need a person: all but those that simply passed their checks."""
        book, found = self.roll.book, []
        batches = [mark.batch for mark in book.group_marks.values() if mark.assignment == assignment.id]
        last_group_mark, known = max(batches, default=0), self._to_look_at[assignment.id]
        for student in self.roll.aliases:
            version = len(book.decisions.get(student, ())), last_group_mark  # no decision is ever deleted
            if student not in known or known[student][0] != version:
                known[student] = (
                    version,
                    list(filter(self._may_need_a_person, self.answers_of(student, assignment))),
                )
            found += known[student][1]
        return found

    def to_look_at_in(self, place: str) -> list[Answer]:
        assignment = self._assignment_of(place)
        return (
            [answer for answer in self.to_look_at(assignment) if answer.place == place] if assignment else []
        )

    def _may_need_a_person(self, answer: Answer) -> bool:
        has_failed = answer.checked.failure_group or answer.checked.slip
        return bool(answer.task.manual or has_failed or answer.group_mark or self.history(answer))

    def _assignment_of(self, place: str) -> AssignmentConfig | None:
        id = place.partition(".")[0]
        return next((assignment for assignment in self.roll.book.assignments if assignment.id == id), None)

    def rubric(self, place: str) -> Rubric:
        return self.records.rubrics.get(place) or Rubric()

    def conflicts(self) -> dict[str, dict[str, SheetMark]]:
        """Those that wait for a choice, by the id of the answer and then by their key."""
        roll = self.roll
        waiting: dict[str, dict[str, SheetMark]] = {}
        for key, theirs in self.records.sheet_marks.all().items():
            if theirs.is_settled:
                continue
            for student in roll.book.directory.called(theirs.who):
                id = f"{theirs.assignment}.{theirs.task}/{roll.aliases[student]}"
                waiting.setdefault(id, {})[key] = theirs
        return waiting

    def slip_credit(self, task: TaskConfig) -> float:
        return round((self.roll.book.config.near_miss_share or _USUAL_CREDIT) * task.points, 2)

    def give(self, markings: Sequence[tuple[Answer, Marking]]) -> None:
        """An empty marking withdraws the mark. It is also for partners who have had the same mark so far."""
        decisions = {}
        for answer, marking in markings:
            for each in self._with_partners(answer):
                decisions[each.id] = each.student, self.decision(each, marking, self.rubric(each.place))
        self.term.decide(decisions.values())

    def give_to_group(self, answers: Sequence[Answer], marking: Marking) -> None:
        """It will also count for work that comes in later and fails alike."""
        least = min(answer.checked.score for answer in answers)
        self.term.decide(
            (a.student, replace(self.decision(a, marking, Rubric()), kind="group mark", automatic=least))
            for a in answers
        )

    def change_rubric(self, place: str, rubric: Rubric) -> None:
        """Every mark that uses a changed item follows, and stays in doubt if it was."""
        with self.records.transaction():
            old, answers = self.rubric(place), self.to_look_at_in(place)
            if not answers or not answers[0].task.manual:
                raise UsageError("Only a task that is marked by hand has a rubric.")
            rubrics.check(rubric.items, "", answers[0].task.points)
            users = [answer for answer in answers if answer.marking.items]
            if users and old.counts_up != rubric.counts_up:
                raise UsageError("Marks already use this rubric, so it has to go on counting the same way.")
            decisions = []
            for answer in users:
                marking, mark = answer.marking, answer.mark
                if mark and rubrics.ticked(old, marking) != rubrics.ticked(rubric, marking):
                    if marking.score is None and not rubrics.ticked(rubric, marking):
                        marking = replace(marking, score=rubrics.total(rubric, [], answer.task.points))
                    decision = self.decision(answer, marking, rubric)
                    decisions.append((answer.student, replace(decision, work=mark.work, out_of=mark.out_of)))
            self.term.decide(decisions)
            self.records.rubrics.put(place, rubric)

    def decision(self, answer: Answer, marking: Marking, rubric: Rubric) -> Decision:
        """What to store for a marking."""
        most = answer.task.points
        rubrics.check([], marking.comment, most)
        score, text = rubrics.score_of(marking, rubric, most), rubrics.words_of(marking, rubric, most)
        return Decision(
            who=[],
            assignment=answer.assignment.id,
            task=answer.task.id,
            kind="mark",
            points=score,
            text=text,
            is_withdrawal=score is None and not text,
            marking=replace(marking, items=[item.id for item in rubrics.ticked(rubric, marking)]),
            work=answer.hand_in.work,
            out_of=most,
            automatic=None if answer.task.manual else answer.checked.score,
        )

    def history(self, answer: Answer, kinds: Sequence[str] = ("mark",)) -> list[Decision]:
        """Every mark that it has had, oldest first."""
        return [
            decision
            for decision in self.roll.book.decisions.get(answer.student, ())
            if (decision.assignment, decision.task) == (answer.assignment.id, answer.task.id)
            and decision.kind in kinds
        ]

    def _with_partners(self, answer: Answer) -> list[Answer]:
        theirs = [self.answer(student, answer.place) for student in self.roll.sharers[answer.hand_in.id]]
        return [a for a in theirs if a and (a.hand_in.id, a.marking) == (answer.hand_in.id, answer.marking)]

    def _checks(self, assignment: AssignmentConfig, hand_in: HandIn) -> dict[str, Checked]:
        """By task. Equal results are read once."""
        book = self.roll.book
        stored = book.stored_results.get(result_key(hand_in))
        key = assignment.id, stored.digest if stored else ""
        if key not in self._checked:
            result = checked_result(hand_in, assignment, book.config, self.records)
            alike, found = failure_groups(result), {}
            for task in result.tasks:
                found[task.id] = Checked(task.score, task_summary(task).symptom, alike.get(task.id))
                if task.status == "failed" and task.score < self.slip_credit(assignment.task(task.id)):
                    found[task.id].slip = "; ".join(edit.code.strip() or edit.advice for edit in task.edits)
            self._checked[key] = found
        return self._checked[key]
