"""What a class run calls: open the gradebook, apply it to each result, and export."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from grader.course.location import Course
from grader.errors import UsageError
from grader.intake.inventory import listed
from grader.lms import canvas, moodle
from grader.lms.adjustments import Decisions, read_adjustments
from grader.lms.directory import Directory
from grader.lms.entry import Attention, Download
from grader.lms.grades import most_points, write_grades
from grader.lms.matching import Matching
from grader.lms.policy import apply_policy, time_for
from grader.lms.roster import Roster
from grader.lms.row import Row
from grader.lms.upload import Grade
from grader.result import Result

GRADES = "grades.csv"
CANVAS_IMPORT = "upload/canvas.csv"
MOODLE_WORKSHEET = "upload/moodle.csv"
MOODLE_FEEDBACK = "upload/moodle-feedback.zip"
FILES = (GRADES, CANVAS_IMPORT, MOODLE_WORKSHEET, MOODLE_FEEDBACK)
_EXPORTS = {"canvas": "Canvas's gradebook export", "moodle": "Moodle's grading worksheet"}
_GIVE_TIME = 'Give the time in the "submitted" column of the adjustments.'


class Exported(Struct):
    files: list[Path]
    rows: list[Row]  # with those of the missing students
    attention: list[Attention]  # all of it, the download's included


class Gradebook:
    def __init__(
        self,
        course: Course,
        download: Download,
        roster: Roster | None = None,
        adjustments: Path | None = None,
        column: str | None = None,
    ) -> None:
        """Raises UsageError for a fault in any input. `column` is the Canvas assignment's title or id."""
        self._course, self._download, self._roster = course, download, roster
        self._entries = {entry.student: entry for entry in download.entries}
        self._matching = Matching(download, roster)
        self._directory = Directory(download, self._matching)
        self._decisions = (
            read_adjustments(adjustments, course.config, self._directory.identify) if adjustments else {}
        )
        self._column = None
        if roster and roster.kind == "canvas":
            only = course.assignments[0] if len(course.assignments) == 1 else None
            titles = [only.id, only.title] if only else [course.config.title]
            self._column = canvas.choose_column(roster, column, titles)
        elif column:
            raise UsageError(
                "--column names a Canvas assignment. Give Canvas's gradebook export as the roster."
            )

    def name(self, student: str) -> str | None:
        return ", ".join(person.name for person in self._directory.people[student] if person.name) or None

    def section(self, student: str) -> str:
        missing = self._directory.missing.get(student)
        members = [missing] if missing else self._matching.members[student]
        return ", ".join(sorted({member.section for member in members} - {""}))

    def apply(self, result: Result) -> Result:
        student = result.student
        decisions = self._decisions.get(student, Decisions())
        return apply_policy(
            result, self._course.config, self._submitted(student), decisions, self.name(student)
        )

    def export(
        self, folder: Path, rows: Iterable[Row], report: Callable[[str], Path] | None = None
    ) -> Exported:
        """Write those of `FILES` that apply. `report` gives the path of a student's own report."""
        given = {row.student: row for row in rows}
        everyone = [given.get(student) or self._without_result(student) for student in self._directory.people]
        out = Exported([folder / GRADES], everyone, [*self._download.attention, *self._matching.attention])
        people = ((person, row) for row in everyone for person in self._directory.people[row.student])
        write_grades(folder / GRADES, self._course.assignments, people)
        graded = [row for row in everyone if row.state == "graded"]
        out.attention += self._class_doubts(graded)
        out.attention += [Attention(text, row.student) for row in everyone for text in self._doubts(row)]
        self._write_grade_upload(folder, graded, out)
        # Only by the worksheet: a number in the download may be a group's, and so some stranger's too.
        if report and self._roster and self._roster.kind == "moodle":
            reports = ((grade.member, report(grade.student)) for grade in self._grades(graded))
            moodle.write_feedback(folder / MOODLE_FEEDBACK, reports)
            out.files.append(folder / MOODLE_FEEDBACK)
        return out

    def _submitted(self, student: str) -> datetime | None:
        times = [member.submitted for member in self._matching.members[student] if member.submitted]
        from_worksheet = max(times, default=None) if self._download.layout == "moodle" else None
        return self._entries[student].submitted or from_worksheet

    def _without_result(self, student: str) -> Row:
        if student in self._directory.missing:
            return Row(student, "missing", "Nothing was handed in.")
        return Row(student, "grader_error", "The run gave no result. Run it again.")

    def _undated(self, row: Row) -> bool:
        """Whether a due date applies to work whose time is unknown."""
        by_hand = self._decisions.get(row.student, Decisions()).submitted
        dated = [a.id for a in self._course.assignments if a.due and a.id in row.attempted]
        return not self._submitted(row.student) and any(not time_for(id, by_hand) for id in dated)

    def _doubts(self, row: Row) -> Iterator[str]:
        if row.state != "graded":
            decisions = self._decisions.get(row.student, Decisions())
            unused = " The adjustments for this student were not applied." * bool(decisions.adjustments)
            yield f"No grade. {row.reason}{unused}"
        elif not row.attempted:
            yield "No task was attempted. See whether the work is in a file that was left out."
        elif self._entries[row.student].late and self._undated(row):
            yield f"Canvas marks this late, but gives no time. No penalty was applied. {_GIVE_TIME}"

    def _class_doubts(self, graded: list[Row]) -> Iterator[Attention]:
        undated = [r.student for r in graded if self._entries[r.student].late is None and self._undated(r)]
        if undated:
            yield Attention(
                f"No time is known, so no late penalty applies, for {listed(undated)}. {_GIVE_TIME}"
            )
        for assignment in self._course.assignments:
            if 2 * sum(assignment.id in row.attempted for row in graded) < len(graded):
                yield Attention(
                    f"Most students did not hand in {assignment.id}, which counts towards the total. "
                    "If it was not set, name those that were with --assignment before you upload."
                )

    def _grades(self, graded: list[Row]) -> list[Grade]:
        return [
            Grade(row.student, member, row.score)
            for row in graded
            for member in self._matching.members[row.student]
            if row.score is not None and member.line not in self._matching.contested
        ]

    def _write_grade_upload(self, folder: Path, graded: list[Row], out: Exported) -> None:
        roster, grades, most = self._roster, self._grades(graded), most_points(self._course.assignments)
        if roster is None or roster.kind == "plain":
            if wanted := _EXPORTS.get(self._download.layout):
                out.attention.append(Attention(f"For files to upload, give {wanted} as the roster."))
        elif self._column is not None:
            out.attention += canvas.write_import(folder / CANVAS_IMPORT, roster, self._column, grades, most)
            out.files.append(folder / CANVAS_IMPORT)
        elif roster.kind == "canvas":
            out.attention.append(canvas.no_column(roster))
        elif maximum := moodle.maximum_grade(roster):
            out.attention += moodle.write_worksheet(folder / MOODLE_WORKSHEET, roster, maximum, grades, most)
            out.files.append(folder / MOODLE_WORKSHEET)
        else:
            out.attention.append(
                Attention("No worksheet was written: Moodle grades this on a scale, not in points.")
            )
