"""One student's files in the folder. Each is made again only if what it shows changed, or it is damaged."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, partial

from msgspec import json, msgpack
from msgspec.structs import replace

from grader.course.config import CourseConfig
from grader.files import digest
from grader.report.html import staff_page, student_page
from grader.report.summary import AssignmentSummary, StudentSummary, task_summary, total
from grader.result import Result
from grader.term.attention import GradeReview
from grader.term.folder import OutputFolder, PlannedFile, report_name, result_name, source_name
from grader.term.gradebook import Transcript
from grader.term.history import score_parts
from grader.term.policy import Grade, grades_of, result_of
from grader.term.records import Records
from grader.term.schema import Published


@dataclass
class StudentFiles:
    folder: OutputFolder
    records: Records
    config: CourseConfig
    revealed: Collection[str]
    software: str  # a digest of the code and templates that make the files

    def key(self, transcript: Transcript) -> str:
        return digest([msgpack.encode(transcript), self.key_of_course])

    @cached_property
    def key_of_course(self) -> str:
        return digest([msgpack.encode((self.config, self.revealed)), self.software])

    def publish(self, transcript: Transcript, old: Published | None) -> Published:
        grades = grades_of(transcript, self.config, self.records)
        published = self.summarised(transcript, grades)
        if not published.summary.has_report:
            return published
        planned = self._plan(transcript, grades)
        published.files = self.folder.up_to_date(planned, old.files if old else {})
        self.folder.write_missing(planned, published.files)
        return published

    def summarised(self, transcript: Transcript, grades: list[Grade]) -> Published:
        result = result_of(transcript, grades, self.config, with_overall=True)
        summary = StudentSummary(
            student=transcript.student,
            name=transcript.name,
            ids=transcript.ids,
            sections=transcript.sections,
            assignments=list(map(_summary, grades)),
            overall=round(result.score - sum(grade.total for grade in grades), 6) or None,
            has_report=any(map(_has_report, grades)),
        )
        return Published(
            key=self.key(transcript),
            who=transcript.who,
            summary=summary,
            attention=[doubt for grade in grades for doubt in GradeReview(transcript.student, grade)],
            causes={grade.result.id: score_parts(grade, self.config) for grade in grades},
        )

    def for_student(
        self, transcript: Transcript, grades: list[Grade], ids: Collection[str], with_overall: bool
    ) -> Result:
        """These assignments, as the student may see them."""
        chosen = [grade for grade in grades if grade.result.id in ids]
        result = result_of(transcript, chosen, self.config, with_overall=with_overall)
        parts = []
        for each in result.assignments:
            parts += (
                replace(result, assignments=[each]).for_student(reveal=each.id in self.revealed).assignments
            )
        return replace(result, assignments=parts)

    def _plan(self, transcript: Transcript, grades: list[Grade]) -> dict[str, PlannedFile]:
        student, ids = transcript.student, [grade.result.id for grade in grades]
        planned: dict[str, PlannedFile] = {}

        def add_report(name: str, result: Result, *, staff: bool = False) -> bytes:
            encoded = json.encode(result)
            key = digest([encoded, self.software, "staff" if staff else ""])
            planned[name] = PlannedFile(key, partial(staff_page if staff else student_page, result))
            return encoded

        whole = result_of(transcript, grades, self.config, with_overall=True)
        for staff, result in ((True, whole), (False, self.for_student(transcript, grades, ids, True))):
            encoded = add_report(report_name(student, staff=staff), result, staff=staff)
            planned[result_name(student, staff=staff)] = PlannedFile(
                digest([encoded]), partial(bytes, encoded)
            )
        for grade in filter(_has_report, grades):
            id = grade.result.id
            add_report(report_name(student, id), self.for_student(transcript, grades, [id], False))
        for name, content in self._sources(grades).items():
            planned[source_name(student, name)] = PlannedFile(
                digest([name, content]), partial(bytes, content)
            )
        return planned

    def _sources(self, grades: list[Grade]) -> dict[str, bytes]:
        """Each module is from the hand-in that counts for it, and a helper from the last that has one."""
        helpers: dict[str, bytes] = {}
        modules: dict[str, bytes] = {}
        counted = [grade.entry.counted for grade in grades if grade.entry.counted]
        stored = {key: self.records.files.get(key) or {} for key in {hand_in.files for hand_in in counted}}
        task_files = {assignment.id: assignment.task_files for assignment in self.config.assignments}
        for hand_in in counted:
            files = stored[hand_in.files]
            helpers |= {name: content for name, content in files.items() if name.endswith(".py")}
            modules |= {name: files[name] for name in task_files[hand_in.assignment] if name in files}
        # One hand-in may have a folder where another has a file.
        folders = {name[:at] for name in helpers for at, letter in enumerate(name) if letter == "/"}
        return {name: content for name, content in (helpers | modules).items() if name not in folders}


def _has_report(grade: Grade) -> bool:
    return grade.was_run or grade.state == "graded" or bool(grade.entry.decided("grade"))


def _summary(grade: Grade) -> AssignmentSummary:
    result = grade.result
    changes = [change for change in grade.adjustments if change.assignment == result.id]
    return AssignmentSummary(
        id=result.id,
        title=result.title or result.id,
        max_score=result.max_score,
        state=grade.state,
        score=result.score if grade.state == "graded" else None,
        tasks=list(map(task_summary, result.tasks)) if grade.was_run or grade.marks else [],
        days_late=grade.late.days,
        slip_days=grade.late.slip_days,
        late=total([change.points for change in changes if change.kind == "late"]),
        manual=total([change.points or None for change in changes if change.kind == "manual"]),
        extra=grade.extra or None,
    )
