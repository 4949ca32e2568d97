"""The term as a marker sees it: answers, their marks, and each task's rubric."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from grader.course.config import AssignmentConfig
from grader.errors import UsageError
from grader.marking import rubric as rubrics
from grader.marking.answer import Answer, alias_of
from grader.report.summary import TaskSummary, summarise
from grader.report.text import number
from grader.result import Result
from grader.term.facts import Decision, HandIn, Marking, Rival, Rubric
from grader.term.gradebook import Gradebook, result_key
from grader.term.policy import Grade, grades_of
from grader.term.students import Student
from grader.term.term import Term

Rulings = Iterator[tuple[Student, Decision]]


class Roll:
    """What is known of the students, and does not change with a mark."""

    def __init__(self, book: Gradebook) -> None:
        self.book, students = book, book.directory.students
        self.aliases = {student: alias_of(student.who[0]) for student in students}
        self.numbers = {s: at for at, s in enumerate(sorted(students, key=self.aliases.__getitem__), 1)}

    @cached_property
    def by_alias(self) -> dict[str, Student]:
        """Also by those that they had before a new roster came."""
        return {alias_of(handle): s for s in self.aliases for person in s.people for handle in person.handles}

    def label(self, student: Student, hide_names: bool) -> str:
        return f"Student {self.numbers[student]}" if hide_names else student.name or student.id

    def order(self, student: Student, hide_names: bool) -> tuple[str, int]:
        return "" if hide_names else (student.name or student.id).casefold(), self.numbers[student]


class Desk:
    def __init__(self, term: Term) -> None:
        self.term, self.records = term, term.records
        self.roll = Roll(term.book)
        self._checked: dict[tuple[str, str], dict[str, TaskSummary]] = {}
        self._answers: dict[Student, tuple[int, list[Answer]]] = {}

    def refresh(self) -> None:
        """Catch up with other threads and processes. Answers and students from before are then void."""
        if (book := self.term.book) is not self.roll.book:
            if book.config != self.roll.book.config:
                self._checked.clear()
            self.roll, self._answers = Roll(book), {}

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """All that is stored inside is stored together, and nobody else stores anything meanwhile."""
        with self.records.transaction():
            self.refresh()
            yield
        self.refresh()

    def answers(self, student: Student | None = None) -> list[Answer]:
        """For each task of all the work that was graded, or of one student's."""
        roll, found = self.roll, []
        for each in [student] if student else roll.aliases:
            decided = len(roll.book.decisions.get(each, ()))  # none is ever deleted
            if each not in self._answers or self._answers[each][0] != decided:
                self._answers[each] = decided, list(self._answers_of(each))
            found += self._answers[each][1]
        return found

    def rubric(self, place: str) -> Rubric:
        return self.records.rubrics.get(place) or Rubric()

    def rivals(self) -> dict[str, dict[str, Rival]]:
        """Those that wait for a choice, by the id of the answer and then by their key."""
        roll = self.roll
        waiting: dict[str, dict[str, Rival]] = {}
        for key, rival in self.records.rivals.all().items():
            for student in [] if rival.is_settled else roll.book.directory.called(rival.who):
                id = f"{rival.assignment}.{rival.task}/{roll.aliases[student]}"
                waiting.setdefault(id, {})[key] = rival
        return waiting

    def give(self, answers: Sequence[Answer], marking: Marking) -> None:
        """One marking for answers to the same task. An empty one withdraws their marks."""
        task, rubric = answers[0].task, self.rubric(answers[0].place)
        rubrics.check([], marking.comment, task.points)
        least, most = min(a.limits[0] for a in answers), max(a.limits[1] for a in answers)
        if not task.manual and not least <= (marking.start or 0) <= most:
            raise UsageError(f"The points to add must be from {number(least)} up to {number(most)}.")
        self.term.decide(each for answer in answers for each in self.rulings(answer, marking, rubric))

    def change_rubric(self, place: str, rubric: Rubric) -> None:
        """Every mark that uses a changed item follows, and stays in doubt if it was."""
        with self.records.transaction():
            old, answers = self.rubric(place), [a for a in self.answers() if a.place == place]
            if not answers or not answers[0].task.manual:
                raise UsageError("Only a task that is marked by hand has a rubric.")
            rubrics.check(rubric.items, "", answers[0].task.points)
            users = [answer for answer in answers if answer.marking.items]
            if users and old.counts_up != rubric.counts_up:
                raise UsageError("Marks already use this rubric, so it has to go on counting the same way.")
            self.term.decide(
                (student, replace(decision, out_of=a.mark.out_of))
                for a in users
                if a.mark and rubrics.ticked(old, a.marking) != rubrics.ticked(rubric, a.marking)
                for student, decision in self.rulings(a, a.marking, rubric, a.mark.work)
            )
            self.records.rubrics.put(place, rubric)

    def rulings(self, answer: Answer, marking: Marking, rubric: Rubric, work: str = "") -> Rulings:
        """What to store for a marking. `work` is what the marker saw, if that is not what counts."""
        items = rubrics.ticked(rubric, marking)
        points, text = marking.start, rubrics.words(items, marking.comment)
        if points is not None and answer.task.manual:
            points = rubrics.total(points, items, answer.task.points)
        blank = Decision(who=[], assignment=answer.assignment.id, task=answer.task.id, kind="mark")
        # Points in the adjustments are a manual task's mark too, and must not come back if this one goes.
        adjusted = blank.assignment, blank.task, "points"
        if answer.task.manual and adjusted in self.roll.book.in_force(answer.student):
            yield answer.student, replace(blank, kind="points", is_withdrawal=True)
        yield (
            answer.student,
            replace(
                blank,
                points=points,
                text=text,
                is_withdrawal=points is None and not text,
                marking=replace(marking, items=[item.id for item in items]),
                work=work or answer.hand_in.work,
                out_of=answer.task.points,
                automatic=answer.checked.score if answer.checked else None,
            ),
        )

    def history(self, answer: Answer) -> Iterable[Decision]:
        """Every mark that it has had, oldest first."""
        return (
            decision
            for decision in self.roll.book.decisions.get(answer.student, ())
            if (decision.assignment, decision.task) == (answer.assignment.id, answer.task.id)
            and _is_mark(decision, answer.task.manual)
        )

    def _answers_of(self, student: Student) -> Iterator[Answer]:
        book, alias = self.roll.book, self.roll.aliases[student]
        in_force = book.in_force(student)
        for assignment in book.assignments:
            hand_in = book.counted(student, assignment.id)
            # A grade or an excusal stands for the whole assignment, so no mark would count.
            if hand_in is None or hand_in.refusal or (assignment.id, None, "grade") in in_force:
                continue
            checked = self._checks(student, assignment, hand_in)
            for task in assignment.tasks:
                given = [
                    decision
                    for kind in ("points", "mark")
                    for decision in in_force.get((assignment.id, task.id, kind), ())
                    if _is_mark(decision, task.manual)
                ]
                mark = max(given, key=lambda d: (d.points is not None, d.batch), default=None)
                summary = None if task.manual else checked[task.id]
                yield Answer(student, alias, assignment, task, hand_in, summary, mark)

    def _checks(
        self, student: Student, assignment: AssignmentConfig, hand_in: HandIn
    ) -> dict[str, TaskSummary]:
        stored = self.roll.book.stored_results.get(result_key(hand_in))
        key = assignment.id, stored.digest if stored else ""
        if key not in self._checked:
            result = grade_of(self.roll.book, student, assignment.id).result
            (summary,) = summarise(Result(student="", assignments=[result]))
            self._checked[key] = {task.id: task for task in summary.tasks}
        return self._checked[key]


def _is_mark(decision: Decision, is_manual: bool) -> bool:
    return decision.kind == "mark" or (is_manual and decision.kind == "points" and not decision.is_withdrawal)


def grade_of(book: Gradebook, student: Student, assignment: str) -> Grade:
    """Without the slip days that other assignments used."""
    account = book.account(student)
    shares = [share for share in account.shares if share.assignment == assignment]
    return grades_of(replace(account, shares=shares), book.config, book.records)[0]
