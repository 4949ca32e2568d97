"""The term's tables: grades, hand-ins and the history of scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import astuple, replace

from grader.course.config import AssignmentConfig
from grader.lms.table import Verbatim, table_file
from grader.report.summary import Change, StudentSummary
from grader.term.gradebook import Account, Gradebook
from grader.term.hand_ins import local

Cells = Sequence[str | float | None]
_PERSON = ["student", "name", "id", "username", "email", "section"]
_TOTALS = ["status", "score", "max_score", "late_penalty", "adjustment"]


def narrowed(summary: StudentSummary, ids: Sequence[str]) -> StudentSummary:
    """Adjustments to the total go with a sum of assignments, and with no single one."""
    assignments = [assignment for assignment in summary.assignments if assignment.id in ids]
    is_sum = len(ids) > 1 or len(summary.assignments) == 1
    return replace(summary, assignments=assignments, overall=summary.overall if is_sum else None)


def grades_sheet(
    book: Gradebook, assignments: Sequence[AssignmentConfig], summaries: Mapping[str, StudentSummary]
) -> bytes:
    """A row for each person, and a column for each assignment and task."""
    ids = [assignment.id for assignment in assignments]
    chosen = {student: narrowed(summary, ids) for student, summary in summaries.items()}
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


def hand_ins_sheet(book: Gradebook, accounts: Iterable[Account]) -> bytes:
    def rows() -> Iterator[Cells]:
        yield ["student", "name", "assignment", "hand-in", "submitted", "download", "counts", "remark"]
        for account in accounts:
            for share in account.shares:
                for each in share.hand_ins:
                    time = local(each.submitted, book.config).isoformat(" ")[:16] if each.submitted else None
                    remark = each.refusal or ("" if each.has_work else "No work was found in it.")
                    counts = "yes" if each is share.counted else "no"
                    yield [
                        account.student,
                        account.name,
                        each.assignment,
                        each.id,
                        time,
                        each.source,
                        counts,
                        remark,
                    ]

    return table_file(rows(), for_excel=True)


def history_sheet(history: Iterable[Change]) -> bytes:
    return table_file([Change.__struct_fields__, *map(astuple, history)], for_excel=True)
