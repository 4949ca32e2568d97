"""Checking and storing what staff decide. None is deleted: a later decision replaces an earlier one."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.report.summary import Attention
from grader.report.text import number
from grader.term.gradebook import Gradebook, Place, place_of
from grader.term.schema import Decision
from grader.term.students import Student

_KEPT = 'An earlier {} is not in this {}, and still applies. To withdraw it, write "none" in its place.'
_ONCE = "A row that names no assignment was applied here before, and not again. To repeat it, name one."


class DecisionBatch:
    """Decisions that are made together, such as the rows of one file."""

    def __init__(self, book: Gradebook, scope: Sequence[str] = ()) -> None:
        """A decision that names no assignment is for those of `scope`."""
        self.book, self.scope = book, list(scope)
        self.notices: list[Attention] = []
        self._made: dict[tuple[Student, Place], list[Decision]] = defaultdict(list)

    def add(self, student: Student, decision: Decision, *, gives_way: bool = False) -> None:
        """Raises ValueError with the reason. If it `gives_way`, an earlier one in its place stands."""
        decision = replace(decision, who=student.who, named_no_assignment=decision.assignment is None)
        for assignment in self._assignments(student, decision):
            placed = replace(decision, assignment=assignment)
            is_single = self._check(placed)
            others = self._made[student, place_of(placed)]
            if others and is_single and gives_way:
                continue
            if _content(placed) not in map(_content, others):
                if others and is_single:
                    raise ValueError(
                        f"an earlier row gives this student another {placed.kind!r}. Keep one of the two."
                    )
                others.append(placed)
            elif placed.kind in ("points", "comment"):
                raise ValueError("this repeats an earlier row. Delete it, or add up the points in one row.")

    @property
    def assignments(self) -> set[str]:
        return {assignment for _, (assignment, _, _) in self._made if assignment}

    def store(self) -> None:
        records = self.book.records
        with records.transaction():
            batch = records.decisions.next_number()
            for (student, place), decisions in self._made.items():
                if self._is_news(student, place, decisions):
                    for decision in decisions:
                        counted = (
                            self.book.counted(student, decision.assignment) if decision.assignment else None
                        )
                        work = decision.work or (counted.work if counted else "")
                        records.decisions.append(replace(decision, work=work, batch=batch))

    def note_what_is_left_out(self, source: str) -> None:
        """Deleting a row withdraws nothing, nor does editing an earlier week's that names no assignment."""
        assignments = [None, *(assignment.id for assignment in self.book.config.assignments)]
        for student in self.book.directory.students:
            for assignment in assignments:
                is_in_scope = not self.scope or assignment in (None, *self.scope)
                for old in self.book.in_force(student, assignment):
                    if old.source != source or (student, place_of(old)) in self._made:
                        continue
                    may_be_edited = old.named_no_assignment and any(
                        (student, (id, old.task, old.kind)) in self._made for id in (None, *self.scope)
                    )
                    if is_in_scope or may_be_edited:
                        text = _KEPT.format(f'"{old.kind}" row', source)
                        self.notices.append(Attention(text, student.id, assignment))

    def _assignments(self, student: Student, decision: Decision) -> list[str | None]:
        if decision.assignment:
            return [decision.assignment]
        earlier = (
            old for old in self.book.decisions[student] if old.named_no_assignment and not old.is_withdrawal
        )
        places = list(dict.fromkeys(old.assignment for old in earlier if _content(old) == _content(decision)))
        if places:
            if any(place not in (None, *self.scope) for place in places):
                self.notices.append(Attention(_ONCE, student.id, places[0], "note"))
            return places
        if not self.scope or (decision.kind == "grade" and len(self.scope) > 1):
            raise ValueError("the folder holds several assignments. Name the one that this row is for.")
        if decision.kind in ("points", "comment") and len(self.scope) > 1:
            return [None]
        dated = [a.id for a in self.book.config.assignments if a.id in self.scope and a.due]
        return list(dated if decision.time and dated else self.scope)

    def _check(self, decision: Decision) -> bool:
        """Returns whether a student can have only one such decision."""
        places = [decision.assignment] if decision.assignment else self.scope
        assignments = [a for a in self.book.config.assignments if a.id in places or not places]
        if decision.time and not any(assignment.due for assignment in assignments):
            raise ValueError(f"{decision.kind!r} needs a due date in assignments.yaml. Add one there.")
        tasks = [task for assignment in assignments for task in assignment.tasks]
        if decision.kind in ("mark", "group mark"):
            tasks = [task for task in tasks if task.id == decision.task]
        most = sum(task.points for task in tasks)
        least = -most if decision.kind == "points" else 0
        if decision.points is not None and not least <= decision.points <= most:
            wrong = number(decision.points)
            raise ValueError(f"{wrong} is not a number of points from {number(least)} up to {number(most)}.")
        return decision.kind not in ("points", "comment")

    def _is_news(self, student: Student, place: Place, decisions: list[Decision]) -> bool:
        """A file that is given again changes nothing, even if a later file or mark replaced its rows."""
        batches = defaultdict(list)
        for old in self.book.decisions[student]:
            if old.source and place_of(old) == place:
                batches[old.batch].append(old)
        if not decisions[0].source or not batches:
            return True
        last, contents = batches[max(batches)], sorted(map(_content, decisions))
        if sorted(map(_content, last)) == contents:
            return False
        if last[0].source == decisions[0].source:
            return True
        from_this_file = [batch for batch in batches.values() if batch[0].source == decisions[0].source]
        is_old = any(sorted(map(_content, batch)) == contents for batch in from_this_file)
        older, newer = (decisions, last) if is_old else (last, decisions)
        text = f'The "{last[0].kind}" of {newer[0].source} stands in place of that of {older[0].source}.'
        self.notices.append(
            Attention(f"{text} For both to apply, put them in one file.", student.id, place[0], "note")
        )
        return not is_old


def _content(decision: Decision) -> str:
    return repr((decision.kind, decision.points, decision.text, str(decision.time), decision.is_withdrawal))
