"""grades.csv: a row for each person, and a column for each assignment and task."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.course.config import AssignmentConfig
from grader.lms.entry import Person
from grader.lms.roster import Member
from grader.lms.row import Row
from grader.lms.table import write_table

_PERSON = ["student", "name", "id", "username", "email", "section"]


def most_points(assignments: Sequence[AssignmentConfig]) -> float:
    return round(sum(task.points for assignment in assignments for task in assignment.tasks), 6)


def write_grades(
    path: Path, assignments: Sequence[AssignmentConfig], rows: Iterable[tuple[Person, Row]]
) -> None:
    parts = [a.id for a in assignments] + [f"{a.id}.{task.id}" for a in assignments for task in a.tasks]
    most = most_points(assignments)

    def cells(person: Person, row: Row) -> list[str | float | None]:
        ids = [person.ids.get("id"), person.ids.get("username"), person.ids.get("email")]
        section = person.section if isinstance(person, Member) else None
        totals = [row.score, most, row.late, row.manual]
        return [row.student, person.name, *ids, section, row.state, *totals, *map(row.scores.get, parts)]

    header = [*_PERSON, "status", "score", "max_score", "late_penalty", "adjustment", *parts]
    write_table(path, [header, *(cells(*each) for each in rows)], for_excel=True)
