"""What staff should look at in one student's grade, and what to do about it."""

from collections.abc import Iterator

from grader.lms.table import table_file
from grader.report.summary import ROW_HEADER, Attention, Urgency, any_attempted
from grader.report.text import clip, number
from grader.term.policy import Grade, checks_score
from grader.term.schema import Decision, HandIn

TO_COUNT_IT = "To count it, use the adjustment on the class page."
_GIVE_TIME = "To give the time, fill in the adjustment on the class page."
_LOOK_AGAIN = "Look at it again, with `grader mark`."
_SOME_TIME, _SOME_SCORE = "YYYY-MM-DD HH:MM", "SCORE"


def row_for(student: str, assignment: str, column: str, value: str) -> str:
    """A row of the adjustments, for staff to paste under `ROW_HEADER`."""
    cells = {"student": student, "assignment": assignment, column: value}
    return table_file([[cells.get(title, "") for title in ROW_HEADER.split(",")]]).decode().strip()


def moved_under(mark: Decision, automatic: float, out_of: float) -> str:
    """What the course has changed since a mark was given, if anything."""
    if mark.out_of is not None and mark.out_of != out_of:
        return (
            f"The task was worth {number(mark.out_of)} when it was marked, and is worth {number(out_of)} now."
        )
    if mark.kind == "mark" and mark.automatic is not None and mark.automatic != automatic:
        return (
            f"The checks gave {number(mark.automatic)} when it was marked, and give {number(automatic)} now."
        )
    return ""


class GradeReview:
    def __init__(self, student: str, grade: Grade) -> None:
        self.student, self.grade, self.entry = student, grade, grade.entry

    def __iter__(self) -> Iterator[Attention]:
        yield from self._of_the_state()
        counted = self.entry.counted
        if counted and self.grade.was_run and self.grade.state != "excused":
            texts = [*counted.doubts, *self._of_the_work(counted), *self._of_the_marks(counted)]
            yield from map(self._say, dict.fromkeys(texts))
            yield from self._of_the_time(counted)
            if not self.entry.decided("hand-in"):
                yield from self._of_the_choice(counted)

    def _say(self, text: str, urgency: Urgency = "act", cell: tuple[str, str] | None = None) -> Attention:
        """`cell` is the column and value of the adjustment that settles it."""
        assignment = self.entry.assignment
        row = row_for(self.student, assignment, *cell) if cell else ""
        return Attention(text, self.student, assignment, urgency, row)

    def _of_the_state(self) -> Iterator[Attention]:
        state, entry = self.grade.state, self.entry
        if state == "missing" and entry.may_own:
            whose = " or ".join(f"`{owner}`" for owner in entry.may_own)
            yield self._say(f'{whose} may be theirs. Say whose it is in a "folder" column of the roster.')
        elif state == "missing":
            text = "Nothing was handed in, so there is no grade, not a zero. "
            text += "To give a zero, use the adjustment on the class page. To excuse them, put EX for its 0."
            yield self._say(text, cell=("grade", "0"))
        elif state == "refused" and entry.counted:
            text = f"Refused. {entry.counted.refusal} Then grade the download again, "
            yield self._say(
                text + "or put a score in the adjustment on the class page.", cell=("grade", _SOME_SCORE)
            )
        elif state == "grader_error":
            yield self._say(
                "The grader failed, so there is no grade. The staff report says why: mend that and run again."
            )
        elif state == "unmarked":
            yield self._say(
                "A part waits to be marked, with `grader mark`. Until it is, no grade is uploaded."
            )
        elif state == "graded" and not self.grade.was_run and not entry.decided("grade"):
            text = "No work was graded, so the adjustments alone make the grade. Work would add to them."
            yield self._say(text, "note")

    def _of_the_work(self, counted: HandIn) -> Iterator[str]:
        result = self.grade.result
        yield from (note.text for note in (*counted.notes, *result.notes) if note.needs_staff)
        for task in result.tasks:
            if task.error and task.status != "grader_error":
                yield f"{clip(task.error.splitlines()[0], 300)} See the staff report, and mend the course."
        if not self.entry.decided("grade") and not any_attempted(task.status for task in result.tasks):
            yield "No task was attempted. See whether the work is in a file that was left out."
        if not counted.is_whole:
            yield "The term lacks some of these files, so they cannot be run again. Give their download."

    def _of_the_marks(self, counted: HandIn) -> Iterator[str]:
        tasks = {task.id: task for task in self.grade.result.tasks}
        for decision in self.entry.decisions:
            task = tasks.get(decision.task or "")
            is_judgement = decision.kind in ("mark", "grade") and (decision.points is not None or not task)
            came_before_work = decision.kind == "points" and not decision.work
            if decision.work != counted.work and (is_judgement or came_before_work):
                when = "on other work than counts now" if decision.work else "before there was any work"
                if decision.kind == "mark":
                    yield f"The mark for `{decision.task}` was given {when}. {_LOOK_AGAIN}"
                else:
                    yield f"A grade or adjustment was given {when}, and still applies. Look at it again."
            elif task and decision is self.grade.marks.get(task.id):
                moved = moved_under(decision, checks_score(task), task.max_score)
                if moved:
                    yield f"The mark for `{task.id}` is kept. {moved} {_LOOK_AGAIN}"

    def _of_the_time(self, counted: HandIn) -> Iterator[Attention]:
        late, stated = self.grade.late, self.entry.decided("submitted")
        time = "submitted", _SOME_TIME
        if stated and stated.work not in ("", counted.work):
            text = 'The "submitted" time in the adjustments was given for other work than counts now.'
            yield self._say(f"{text} {_GIVE_TIME}", cell=time)
        others = (h for h in self.entry.hand_ins if h.has_work and h.work != counted.work)
        if (
            late.due
            and not stated
            and counted.submitted
            and counted.submitted in (h.submitted for h in others)
        ):
            text = "The work that counts has the same time as other work of theirs, as from an old export."
            yield self._say(f"{text} {_GIVE_TIME}", cell=time)
        if late.due and not (stated or counted.submitted):
            if late.submitted:
                before = self.entry.hand_ins[self.entry.hand_ins.index(counted) - 1]
                text = "No time is known for the work that counts, so it has that of the hand-in before it."
                yield self._say(f"{text} {_GIVE_TIME}", "note" if before.refusal else "act", time)
            elif counted.late:
                text = "The platform marks this late, but gives no time. No penalty was applied."
                yield self._say(f"{text} {_GIVE_TIME}", cell=time)
            elif counted.late is None:
                is_odd = any(hand_in.submitted for hand_in in self.entry.hand_ins)
                text = f"No time is known, so no late penalty applies. {_GIVE_TIME}"
                yield self._say(text, "act" if is_odd else "note", time)
        if late.days and late.submitted and (late.percent or late.slip_days):
            text = "Handed in late. To grant an extension, use the adjustment on the class page."
            yield self._say(text, "note", ("due", f"{late.submitted:%Y-%m-%d %H:%M}"))

    def _of_the_choice(self, counted: HandIn) -> Iterator[Attention]:
        hand_ins = self.entry.hand_ins
        at = hand_ins.index(counted)
        start = "An earlier hand-in counts, as a later one"
        for later in hand_ins[at + 1 :]:
            if later.work == counted.work:
                continue
            if later.refusal:
                yield self._say(f"{start} was refused. {later.refusal} Then grade its download again.")
            elif later.came_along:
                text = f"{start} came with the work for another assignment. {TO_COUNT_IT}"
                yield self._say(text, cell=("hand-in", later.id))
            else:
                yield self._say(f"{start} has no work for this assignment.")
        earlier = [h for h in hand_ins[:at] if h.has_work and h.work != counted.work]
        if not earlier:
            return
        advice, cell = (
            "To count the one before, use the adjustment on the class page.",
            ("hand-in", earlier[-1].id),
        )
        if self.grade.late.percent:
            yield self._say(f"A late hand-in counts in place of an earlier one. {advice}", cell=cell)
        elif any(not (h.submitted or h.serial) for h in (counted, *earlier)):
            text = "Of several hand-ins, not all with a time, the one that arrived last counts."
            is_repeat = any(h.work == counted.work for h in hand_ins[:at])
            yield self._say(f"{text} {advice}", "act" if is_repeat else "note", cell)
