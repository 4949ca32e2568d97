"""The term's tables: grades, hand-ins and the history of scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache

from msgspec.structs import astuple

from grader.course.config import AssignmentConfig
from grader.lms.table import Verbatim, table_file
from grader.report.summary import ScoreChange, StudentSummary
from grader.term.gradebook import Gradebook
from grader.term.hand_ins import local

Cells = Sequence[str | float | None]
_PERSON = ["student", "name", "id", "username", "email", "section"]
_TOTALS = ["status", "score", "max_score", "late_penalty", "adjustment"]


def grades_sheet(
    book: Gradebook, assignments: Sequence[AssignmentConfig], summaries: Mapping[str, StudentSummary]
) -> bytes:
    """A row for each person, and a column for each assignment and task."""
    ids = [assignment.id for assignment in assignments]
    with_overall = book.carries_overall(ids)
    chosen = {
        student: summary.narrowed(ids, with_overall=with_overall) for student, summary in summaries.items()
    }
    contests = {student: _contest_scores(summary) for student, summary in chosen.items()}
    contest_titles = sorted({title for scores in contests.values() for title in scores})
    has_slip_days = book.config.late and book.config.late.slip_days

    def rows() -> Iterator[Cells]:
        tasks = [f"{a.id}.{task.id}" for a in assignments for task in a.tasks]
        header = [*_PERSON, *_TOTALS, *ids, *tasks, *contest_titles]
        if has_slip_days:
            header.append("slip_days_used")
        yield header
        for student in book.directory.students:
            summary = chosen[student.id]
            cells: list[str | float | None] = [summary.state, summary.score, summary.max_score]
            cells += [summary.late, summary.manual, *(part.score for part in summary.assignments)]
            for assignment, part in zip(assignments, summary.assignments, strict=True):
                known_tasks = [] if part.state == "grader_error" else part.tasks
                scores = {task.id: task.score for task in known_tasks if task.status != "unmarked"}
                cells += [scores.get(task.id) for task in assignment.tasks]
            cells += [contests[student.id].get(title) for title in contest_titles]
            if has_slip_days:
                cells.append(sum(part.slip_days for part in summary.assignments))
            for person in student.people:
                known = map(person.ids.get, ("id", "username", "email"))
                yield [student.id, person.name, *known, ", ".join(person.sections), *cells]

    return table_file(rows(), for_excel=True)


def _contest_scores(summary: StudentSummary) -> dict[str, str]:
    """By the title of their column, and with more digits than points have."""
    return {
        f"{assignment.id}.{task.id}.{task.contest.name}": Verbatim(f"{task.contest.value:.6g}")
        for assignment in summary.assignments
        for task in assignment.tasks
        if task.contest
    }


def hand_ins_sheet(book: Gradebook) -> bytes:
    @cache  # many hand in within the same minute
    def written(time: datetime | None) -> str | None:
        return local(time, book.config).isoformat(" ")[:16] if time else None

    def rows() -> Iterator[Cells]:
        yield ["student", "name", "assignment", "hand-in", "submitted", "download", "counts", "remark"]
        for student in book.directory.students:
            name = student.name
            for assignment in book.assignments:
                counted = book.counted(student, assignment.id)
                for each in book.hand_ins(student, assignment.id):
                    counts = "yes" if each is counted else "no"
                    remark = each.refusal or ("" if each.has_work else "No work was found in it.")
                    time = written(each.submitted)
                    yield student.id, name, each.assignment, each.id, time, each.source, counts, remark

    return table_file(rows(), for_excel=True)


def history_sheet(history: Iterable[ScoreChange]) -> bytes:
    return table_file([ScoreChange.__struct_fields__, *map(astuple, history)], for_excel=True)
