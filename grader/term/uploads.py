"""The files to upload: grades and a zip of reports for each assignment, in the platform's own format."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath

from msgspec import msgpack

from grader.files import digest
from grader.lms.feedback_zip import FORMS, Report, zipped
from grader.lms.platforms import PLATFORMS
from grader.lms.table import table_file
from grader.lms.upload import GradeColumn, Grades
from grader.report.html import student_page
from grader.report.summary import Attention, StudentSummary, Urgency
from grader.report.text import number
from grader.result import Result
from grader.term.destinations import Destination, Scale
from grader.term.folder import UPLOAD, PlannedFile, report_name
from grader.term.gradebook import Gradebook
from grader.term.policy import grades_of
from grader.term.schema import PublishedSummary
from grader.term.student_files import StudentFiles
from grader.term.students import Student

# Those who have a grade for some assignments, each with that part of their summary and the grade.
Graded = list[tuple[Student, StudentSummary, float]]
_TEXT_WIDTH = 98
_PARTLY_EXCUSED = "Excused from a part of what is uploaded as one grade. Grade them on the platform."
_IN_THE_FIRST_SUM = "Points for the total are only in the first summed upload. If new, upload that again."
_PUSH = "You do not need it: `grader canvas push` returns the grades and reports, and checks them first."


def upload_folder(assignments: Sequence[str]) -> str:
    name = "+".join(assignments)
    if len(name) >= 100:
        name = f"{assignments[0][:80]}+{digest(assignments)[:6]}"
    return f"{UPLOAD}/{name}"


class Uploads:
    def __init__(
        self,
        book: Gradebook,
        student_files: StudentFiles,
        published: Mapping[str, PublishedSummary],
    ) -> None:
        self.book, self.student_files, self.published = book, student_files, published
        self.attention: list[Attention] = []
        self.grades: dict[str, PlannedFile] = {}
        self.feedback: dict[str, PlannedFile] = {}
        served = {id for d in book.destinations if d.column for id in d.assignments}
        for destination in book.destinations:
            if destination.column:
                graded = self._graded(destination.assignments)
                self._add_grades(graded, destination, destination.column)
                self._add_feedback(graded, destination.assignments, destination.roster.kind, destination)
            elif not served >= set(destination.assignments):
                self._ask_for_column(destination)
        for id in (assignment.id for assignment in book.assignments if assignment.id not in served):
            layouts = {h.layout for s in book.directory.students for h in s.by_assignment.get(id, ())}
            for kind in sorted(layouts & PLATFORMS.keys()):
                if not PLATFORMS[kind].feedback_needs_export:
                    self._add_feedback(self._graded((id,)), (id,), kind, None)
                if PLATFORMS[kind].export and not any(id in d.assignments for d in book.destinations):
                    self._say(
                        f"For grades to upload, give {PLATFORMS[kind].export} as the roster.", (id,), "note"
                    )

    def _say(self, text: str, ids: Sequence[str], urgency: Urgency, student: str | None = None) -> None:
        self.attention.append(Attention(text, student, ids[0] if len(ids) == 1 else None, urgency))

    def _graded(self, ids: Sequence[str]) -> Graded:
        graded, with_overall = [], self.book.carries_overall(ids)
        for student in self.book.directory.students:
            summary = self.published[student.id].summary.narrowed(ids, with_overall=with_overall)
            score = summary.score
            if score is None:
                continue
            if len(ids) > 1 and not with_overall and self.published[student.id].summary.overall:
                self._say(_IN_THE_FIRST_SUM, ids, "upload", student.id)
            if len(ids) > 1 and any(each.state == "excused" for each in summary.assignments):
                self._say(_PARTLY_EXCUSED, ids, "upload", student.id)
            else:
                graded.append((student, summary, score))
        return graded

    def _ask_for_column(self, destination: Destination) -> None:
        platform = PLATFORMS[destination.roster.kind]
        headers = ", ".join(column.header for column in platform.columns(destination.roster.table))
        cure = (
            f"Export it again with this assignment's column, or name one of these with --column: {headers}."
        )
        if not headers:
            cure = "Its export has no column that takes points. Grade the assignment in points there."
        self._say(f"No grades were written for {platform.title}. {cure}", destination.assignments, "upload")

    def _add_grades(self, graded: Graded, destination: Destination, column: GradeColumn) -> None:
        ids, roster = destination.assignments, destination.roster
        platform = PLATFORMS[roster.kind]
        scale = Scale.of(self.book.config, ids, column.possible)
        fault = scale.fault([summary for _, summary, _ in graded])
        if fault:
            return self._say(f"No grades were written for {platform.title}. {fault}", ids, "upload")
        grades = self._by_row(graded, destination, scale)
        name, export = f"{upload_folder(ids)}/{roster.kind}.csv", self.book.rosters[destination.number].key
        shown = export, column.at, [(row.line, points) for row, points in grades]
        key = digest([self.student_files.software, msgpack.encode(shown)])
        self.grades[name] = PlannedFile(
            key, lambda: table_file(platform.grade_rows(roster.table, column, grades))
        )
        is_pulled = any(str(link.id) == column.id for link in self.book.records.canvas_links.all().values())
        advice = _PUSH if is_pulled and roster.kind == "canvas" else platform.advice
        self._say(f"`{name}` fills in {column.header}{scale.remark}. {advice}", ids, "note")

    def _by_row(self, graded: Graded, destination: Destination, scale: Scale) -> Grades:
        ids, platform, grades = destination.assignments, PLATFORMS[destination.roster.kind], []
        title = platform.title
        for student, _, score in graded:
            for person in student.people:
                row = person.rows.get(destination.number)
                if not row:
                    if person.rows:
                        self._say(
                            f"Not in the latest export of {title}, so not uploaded.", ids, "note", student.id
                        )
                    continue
                if destination.excuses(person):
                    self._say(f"Excused in {title}, so the grade is not uploaded.", ids, "note", student.id)
                    continue
                points = scale.points(score)
                if points > scale.possible and not platform.takes_extra_credit:
                    capped = f"{number(points)} is uploaded as {number(scale.possible)}"
                    self._say(
                        f"{title} ignores a grade above its maximum, so {capped}.", ids, "act", student.id
                    )
                    points = scale.possible
                for doubt in row.doubts:
                    self._say(doubt, ids, "act", student.id)
                grades.append((row, points))
        return grades

    def _add_feedback(
        self, graded: Graded, ids: Sequence[str], kind: str, destination: Destination | None
    ) -> None:
        platform, left_out = PLATFORMS[kind], []
        reports: dict[str, Student] = {}  # whose each file of the zip is
        shown = [self.student_files.software, str(self.book.carries_overall(ids))]
        for student, _, _ in graded:
            published, has_work, origins = self.published[student.id], False, None
            for id in ids:
                counted = self.book.counted(student, id)
                has_work |= counted is not None
                if counted and counted.layout == kind and origins is None:
                    origins = counted.origins
            key = published.files[report_name(student.id, ids[0])].key if len(ids) == 1 else published.key
            for person in student.people:
                row = person.rows.get(destination.number) if destination else None
                name = platform.feedback_name(origins or [], row)
                if name:
                    reports[name] = student
                    shown += [name, key]
                elif has_work:
                    left_out.append(student.id)
        if not reports:
            return
        text = f"The zip for {platform.title} cannot carry this report. Send it yourself."
        for id in left_out:
            self._say(text, ids, "note", id)
        name = f"{upload_folder(ids)}/{kind}-feedback.zip"
        self.feedback[name] = PlannedFile(digest([msgpack.encode(shown)]), partial(self._zip, reports, ids))

    def _shown(self, student: Student, ids: Sequence[str]) -> Result:
        transcript = self.book.transcript(student)
        grades = grades_of(transcript, self.book.config, self.book.records)
        return self.student_files.for_student(transcript, grades, ids, self.book.carries_overall(ids))

    def _html(self, student: Student, ids: Sequence[str]) -> bytes:
        if len(ids) == 1:
            return (self.student_files.folder.root / report_name(student.id, ids[0])).read_bytes()
        return student_page(self._shown(student, ids))

    def _text(self, student: Student, ids: Sequence[str]) -> str:
        from grader.report.terminal import render_terminal

        return render_terminal(self._shown(student, ids), colour=False, width=_TEXT_WIDTH)

    def _zip(self, reports: Mapping[str, Student], ids: Sequence[str]) -> bytes:
        def content(name: str, student: Student) -> bytes:
            report = Report(partial(self._html, student, ids), partial(self._text, student, ids))
            return FORMS[PurePosixPath(name).suffix](report)

        return zipped((name, content(name, student)) for name, student in reports.items())
