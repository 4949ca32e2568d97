"""What staff should look at in one student's grade, and what to do about it."""

from collections.abc import Iterator

from grader.report.summary import Urgency
from grader.report.text import clip, number
from grader.term.facts import Decision
from grader.term.policy import Grade

_GIVE_GRADE = 'give a "grade" in the adjustments'
_GIVE_TIME = 'Give the time in the "submitted" column of the adjustments.'
HOW_TO_CHOOSE = (
    'To count another, copy its id from staff/hand-ins.csv to the "hand-in" column of the adjustments.'
)


def doubts(grade: Grade) -> Iterator[tuple[str, Urgency]]:
    share, counted = grade.share, grade.share.counted
    if grade.state == "missing" and share.may_own:
        whose = " or ".join(f"`{owner}`" for owner in share.may_own)
        yield f'{whose} may be theirs. Say whose it is in a "folder" column of the roster.', "act"
    elif grade.state == "missing":
        yield f"Nothing was handed in, so there is no grade, not a zero. For a zero, {_GIVE_GRADE}.", "act"
    elif grade.state == "refused" and counted:
        yield f"Refused. {counted.refusal} Then grade it again, or {_GIVE_GRADE}.", "act"
    elif grade.state == "grader_error":
        yield (
            "The grader failed, so there is no grade. The staff report says why: mend that and run again.",
            "act",
        )
    elif grade.state == "unmarked":
        yield "A part waits to be marked, with `grader mark`. Until it is, no grade is uploaded.", "act"
    elif grade.state == "graded" and not grade.was_run and not share.decided("grade"):
        yield "No work was graded, so the adjustments alone make the grade. Work would add to them.", "note"
    if counted and grade.was_run and grade.state != "excused":
        yield from ((text, "act") for text in dict.fromkeys([*counted.doubts, *_of_the_work(grade)]))
        yield from _of_the_choice(grade)


def moved_under(mark: Decision, automatic: float, out_of: float) -> str:
    """What the course has changed since a mark was given, if anything."""
    if mark.out_of is not None and mark.out_of != out_of:
        return (
            f"The task was worth {number(mark.out_of)} when it was marked, and is worth {number(out_of)} now."
        )
    if mark.automatic is not None and mark.automatic != automatic:
        return (
            f"The checks gave {number(mark.automatic)} when it was marked, and give {number(automatic)} now."
        )
    return ""


def _of_the_work(grade: Grade) -> Iterator[str]:
    share, counted, tasks = grade.share, grade.share.counted, grade.result.tasks
    assert counted
    yield from (note.text for note in (*counted.notes, *grade.result.notes) if note.needs_staff)
    for error in (task.error for task in tasks if task.error and task.status != "grader_error"):
        yield f"{clip(error.splitlines()[0], 300)} See the staff report, and mend the course."
    if all(task.status == "not_attempted" for task in tasks) and not share.decided("grade"):
        yield "No task was attempted. See whether the work is in a file that was left out."
    for decision in share.decisions:
        is_judgement = decision.kind in ("mark", "grade") or decision in grade.marks.values()
        if decision.work != counted.work and (
            is_judgement or (decision.kind == "points" and not decision.work)
        ):
            what = f"The mark for `{decision.task}`" if decision.task else "A grade or adjustment"
            when = "on other work than counts now" if decision.work else "before there was any work"
            where = " with `grader mark`" if decision.task else ""
            yield f"{what} was given {when}, and still applies. Look at it again{where}."
            continue
        for task in (task for task in tasks if task.id == decision.task):
            if moved := moved_under(decision, task.score, task.max_score):
                yield f"The mark for `{task.id}` still applies. {moved} Look at it again, with `grader mark`."
    if not counted.is_whole:
        yield "Version 0.1.0 did not keep all these files, so they cannot be run again. Give their download."


def _of_the_choice(grade: Grade) -> Iterator[tuple[str, Urgency]]:
    share, counted, late = grade.share, grade.share.counted, grade.late
    assert counted
    if late.due and not late.submitted and counted.late is not False:
        if counted.late:
            yield (
                f"The platform marks this late, but gives no time. No penalty was applied. {_GIVE_TIME}",
                "act",
            )
        else:
            is_odd = any(hand_in.submitted for hand_in in share.hand_ins)
            yield f"No time is known, so no late penalty applies. {_GIVE_TIME}", "act" if is_odd else "note"
    if (stated := share.decided("submitted")) and stated.work not in ("", counted.work):
        yield (
            'The "submitted" time in the adjustments was given for other work than counts now. Check it.',
            "act",
        )
    if share.decided("hand-in"):
        return
    at = share.hand_ins.index(counted)
    for later in share.hand_ins[at + 1 :]:
        if later.work != counted.work:
            why = f"was refused. {later.refusal}" if later.refusal else "has no work for this assignment."
            why = "came with the work for another assignment." if later.came_along else why
            yield f"An earlier hand-in counts, as a later one {why} {HOW_TO_CHOOSE}", "act"
    earlier = [hand_in for hand_in in share.hand_ins[:at] if hand_in.has_work]
    if earlier and late.percent:
        yield f"A late hand-in counts in place of an earlier one. {HOW_TO_CHOOSE}", "act"
    elif any(not (h.submitted or h.serial) for h in (counted, *earlier)) and earlier:
        yield (
            f"Of several hand-ins, not all with a time, the one that arrived last counts. {HOW_TO_CHOOSE}",
            "note",
        )
