"""The files to upload: grades and a zip of reports for each assignment, in the platform's own format."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from msgspec import msgpack

from grader.files import digest
from grader.lms.platforms import PLATFORMS
from grader.lms.report_forms import FORMS, Report, zipped
from grader.lms.table import table_file
from grader.lms.upload import Column, Grade, Upload
from grader.report.summary import Attention, StudentSummary, Urgency
from grader.result import Result
from grader.term.destinations import Destination
from grader.term.facts import Shown
from grader.term.folder import UPLOAD, report_name
from grader.term.gradebook import Account, Gradebook
from grader.term.pages import student_page
from grader.term.policy import grades_of
from grader.term.scale import Scale
from grader.term.sheets import narrowed
from grader.term.students import Student
from grader.term.views import Publisher, Views

# Those who have a grade for some assignments, each with that part of their summary and the grade.
Graded = list[tuple[Student, StudentSummary, float]]
_TEXT_WIDTH = 98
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
        publisher: Publisher,
        accounts: Mapping[str, Account],
        published: Mapping[str, Shown],
    ) -> None:
        self.book, self.publisher, self.accounts, self.published = book, publisher, accounts, published
        self.attention: list[Attention] = []
        self.grades: Views = {}
        self.feedback: Views = {}
        served = {id for d in book.destinations if d.column for id in d.assignments}
        for destination in book.destinations:
            if destination.column:
                graded = self._graded(destination.assignments)
                self._add_grades(graded, destination, destination.column)
                self._add_feedback(graded, destination.assignments, destination.roster.kind, destination)
            elif not served >= set(destination.assignments):
                self._ask_for_column(destination)
        for id in (assignment.id for assignment in book.assignments if assignment.id not in served):
            layouts = {h.layout for s in book.directory.students for h in s.hand_ins if h.assignment == id}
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
        graded = []
        for student in self.book.directory.students:
            summary = narrowed(self.published[student.id].summary, ids)
            score = summary.score
            if score is not None and all(a.state != "excused" for a in summary.assignments):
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

    def _add_grades(self, graded: Graded, destination: Destination, column: Column) -> None:
        ids, roster = destination.assignments, destination.roster
        platform = PLATFORMS[roster.kind]
        scale = Scale.of(self.book.config, ids, column.possible)
        fault = scale.fault([summary for _, summary, _ in graded])
        if fault:
            return self._say(f"No grades were written for {platform.title}. {fault}", ids, "upload")
        upload = Upload(roster.table, column, [])
        for student, _, score in graded:
            for person in student.people:
                if not person.rows:
                    continue
                row = person.rows.get(destination.number)
                if not row:
                    self._say(
                        f"Not in the latest export of {platform.title}, so not uploaded.",
                        ids,
                        "note",
                        student.id,
                    )
                elif destination.excuses(person):
                    self._say(
                        f"Excused in {platform.title}, so the grade is not uploaded.", ids, "note", student.id
                    )
                else:
                    upload.grades.append(Grade(student.id, row, scale.points(score)))
                    if row.doubt:
                        self._say(row.doubt, ids, "act", student.id)
        name, rows = f"{upload_folder(ids)}/{roster.kind}.csv", platform.grade_rows(upload)
        key = digest([self.publisher.software, repr(rows)])
        self.grades[name] = key, lambda: table_file(platform.grade_rows(replace(upload, attention=[])))
        is_pulled = any(str(link.id) == column.id for link in self.book.records.canvas_links.all().values())
        advice = _PUSH if is_pulled and roster.kind == "canvas" else platform.advice
        self._say(f"`{name}` fills in {column.header}{scale.remark}. {advice}", ids, "note")
        for each in upload.attention:
            self._say(each.text, ids, each.urgency, each.student)

    def _add_feedback(
        self, graded: Graded, ids: Sequence[str], kind: str, destination: Destination | None
    ) -> None:
        platform, keys, left_out = PLATFORMS[kind], [self.publisher.software], []
        reports: dict[str, str] = {}  # whose each file of the zip is
        for student, _, _ in graded:
            account, published = self.accounts[student.id], self.published[student.id]
            counted = [share.counted for share in account.shares if share.assignment in ids and share.counted]
            origins = next((hand_in.origins for hand_in in counted if hand_in.layout == kind), [])
            key = published.files[report_name(student.id, ids[0])].key if len(ids) == 1 else published.key
            for person in student.people:
                row = person.rows.get(destination.number) if destination else None
                name = platform.feedback_name(origins, row)
                if name:
                    reports[name] = student.id
                    keys += [name, key]
                elif counted:
                    left_out.append(student.id)
        if reports:
            for id in left_out:
                self._say(
                    f"The zip for {platform.title} cannot carry this report. Send it yourself.",
                    ids,
                    "note",
                    id,
                )
            self.feedback[f"{upload_folder(ids)}/{kind}-feedback.zip"] = (
                digest([msgpack.encode(keys)]),
                partial(self._zip, reports, ids),
            )

    def _shown(self, account: Account, ids: Sequence[str]) -> Result:
        return self.publisher.shown(account, grades_of(account, self.book.config, self.book.records), ids)

    def _html(self, account: Account, ids: Sequence[str]) -> bytes:
        if len(ids) == 1:
            return (self.publisher.folder.root / report_name(account.student, ids[0])).read_bytes()
        return student_page(self._shown(account, ids))

    def _text(self, account: Account, ids: Sequence[str]) -> str:
        from grader.report.terminal import render_terminal

        return render_terminal(self._shown(account, ids), colour=False, width=_TEXT_WIDTH)

    def _zip(self, reports: Mapping[str, str], ids: Sequence[str]) -> bytes:
        def content(name: str, account: Account) -> bytes:
            report = Report(partial(self._html, account, ids), partial(self._text, account, ids))
            return FORMS[PurePosixPath(name).suffix](report)

        return zipped((name, content(name, self.accounts[student])) for name, student in reports.items())
