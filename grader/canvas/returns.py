"""What the term has to return to each student of a Canvas assignment."""

from msgspec import Struct, json
from msgspec.structs import replace

from grader.canvas.objects import EXCUSED
from grader.errors import UsageError
from grader.files import digest
from grader.report.summary import StudentSummary
from grader.report.text import number
from grader.result import Result
from grader.term.destinations import Scale
from grader.term.policy import Grade, grades_of
from grader.term.schema import CanvasLink
from grader.term.student_files import StudentFiles
from grader.term.students import Student
from grader.term.term import Term

_NO_GRADE = {
    "grader_error": "The grader failed on their work. The staff report says why.",
    "refused": "Their work was refused. The class page says why.",
    "excused": "They were excused at the last pull, and no longer are. Pull again.",
    "unmarked": "A part waits to be marked by hand.",
}
_NO_WORK = 'Nothing was handed in. For a zero, give a "grade" in the adjustments.'


class Return(Struct):
    student: str  # in the term
    name: str
    grades: list[Grade]
    grade: str = ""  # on Canvas's scale, or EX
    why_not: str = ""  # if there is no grade
    report: Result | None = None
    fingerprint: str = ""  # of what the report says
    doubts: list[str] = []


def returns_of(term: Term, link: CanvasLink, scale: Scale) -> dict[int, Return]:
    """By Canvas's number for each student."""
    book, ids, graded = term.book, link.assignments, []
    returns: dict[int, Return] = {}
    student_files = StudentFiles(term.folder, term.records, book.config, term.records.settings.revealed, "")
    for student in book.directory.students:
        users = {user: name for user, name in _users(student).items() if user in link.versions}
        if not users:
            continue
        transcript = book.transcript(student)
        grades = grades_of(transcript, book.config, term.records)
        standing = student_files.standing(transcript, grades)
        summary = standing.summary.narrowed(ids)
        due = Return(student.id, "", [grade for grade in grades if grade.result.id in ids])
        due.grade, due.why_not = _grade(summary, due.grades, scale)
        if due.grade not in ("", EXCUSED):
            graded.append(summary)
            due.report = student_files.shown(transcript, grades, ids)
            # Without who it is for: that changes when, say, a group breaks up in a later week.
            due.fingerprint = digest(
                [json.encode(replace(due.report, student="", name=None, provenance=None))]
            )
            due.doubts = [a.text for a in standing.attention if a.assignment in ids and a.urgency != "note"]
        returns |= {user: replace(due, name=name) for user, name in users.items()}
    fault = scale.fault(graded)
    if fault:
        raise UsageError(f"No grades can go to Canvas. {fault}")
    return returns


def _users(student: Student) -> dict[int, str]:
    return {
        int(person.ids["canvas"]): person.name or student.id
        for person in student.people
        if person.rows and person.ids.get("canvas", "").isdecimal()
    }


def _grade(summary: StudentSummary, grades: list[Grade], scale: Scale) -> tuple[str, str]:
    """The grade, or else why there is none."""
    excused = [grade.state == "excused" and grade.entry.decided("grade") for grade in grades]  # not by Canvas
    if any(excused):
        return (EXCUSED, "") if all(excused) else ("", "Excused from a part of this. Grade them in Canvas.")
    if summary.score is None:
        return "", _NO_GRADE.get(summary.state, _NO_WORK)
    return number(scale.points(summary.score)), ""
