"""One student's share of a class run, done in a worker: judge what changed, then write the reports."""

from dataclasses import dataclass

from msgspec import Raw, json, msgpack
from msgspec.structs import replace

from grader.course.location import Course
from grader.files import digest, write_whole
from grader.grading.points import ungraded
from grader.intake.limits import Refused
from grader.lms import Gradebook, Row
from grader.lms.entry import Entry
from grader.lms.folder import OutputFolder
from grader.lms.record import Basis, Judged, Record, Standing, read_record
from grader.pipeline import Grader
from grader.report.html import render_report
from grader.report.summary import StudentSummary, summarise
from grader.report.text import listing, number
from grader.result import AssignmentResult, Result
from grader.submission import Submission


@dataclass
class StudentJob:
    course: Course
    book: Gradebook
    folder: OutputFolder
    bases: dict[str, Basis]
    policy: str  # a digest of the points, the roster, the adjustments and the like
    reveal: bool
    run: int

    def __call__(self, grader: Grader, entry: Entry) -> Standing:
        record = read_record(self.folder.record(entry.student))
        try:
            submission = entry.load()
        except Refused as refusal:
            return self.refuse(entry.student, record, str(refusal))
        files = submission.digest
        bases = {id: replace(basis, files=files) for id, basis in self.bases.items()}
        stale = {
            id: reasons
            for id, basis in bases.items()
            if (reasons := _why_stale(record.judged.get(id), basis))
        }
        views = digest([self.policy, json.encode((bases, submission.notes, entry.people, entry.submitted))])
        is_current = not stale and views == record.views
        if is_current and record.standing and all(path.exists() for path in self.folder.views(entry.student)):
            moved = record.standing.moved if record.run == self.run else None  # that run was cut short
            return replace(record.standing, moved=moved, was_run=False)

        if stale:
            fresh = grader.grade(submission, dict.fromkeys(stale))
            for assignment in fresh.assignments:
                is_final = not any(task.error for task in assignment.tasks)
                encoded = Raw(msgpack.encode(assignment))
                record.judged[assignment.id] = Judged(
                    bases[assignment.id], encoded, grader.launcher.layers, is_final
                )
            self.keep_sources(submission, record)
        assignments = [msgpack.decode(record.judged[id].result, type=AssignmentResult) for id in bases]
        result = grader.assemble(submission, assignments)
        assert result.provenance
        result.provenance.confinement = record.judged[assignments[0].id].confinement
        reasons = list(dict.fromkeys(reason for reasons in stale.values() for reason in reasons))
        record.views = views
        return replace(self.publish(result, record, reasons), was_run=bool(stale))

    def publish(self, judged: Result, record: Record, reasons: list[str]) -> Standing:
        result, student = self.book.apply(judged), judged.student
        for staff, shown in ((True, result), (False, result.for_student(reveal=self.reveal))):
            write_whole(self.folder.result(student, staff=staff), json.encode(shown))
            write_whole(self.folder.report(student, staff=staff), render_report(shown, staff=staff))
        errors = [
            f"{task.target}: {task.error}"
            for task in result.tasks
            if task.error and task.status != "grader_error"
        ]
        return self.remember(student, record, Standing(summarise(result), Row.of(result), errors), reasons)

    def remember(self, student: str, record: Record, standing: Standing, reasons: list[str]) -> Standing:
        """The record is written last, so that it never vouches for a report that is not there."""
        old = record.standing
        if old and old.row.score != standing.row.score:
            before, after = (
                "no grade" if s.row.score is None else number(s.row.score) for s in (old, standing)
            )
            why = listing(reasons) or "the points, policy or choice of assignments changed"
            standing.moved = f"{student}: from {before} to {after}, as {why}."
        elif old and record.run == self.run:
            standing.moved = old.moved
        record.standing, record.run = standing, self.run
        record.save(self.folder.record(student))
        return standing

    def refuse(self, student: str, record: Record, reason: str) -> Standing:
        if record.standing:
            for path in self.folder.views(student):
                path.unlink(missing_ok=True)
        record.views = ""
        standing = Standing(
            StudentSummary(student=student, state="refused", reason=reason), Row(student, "refused", reason)
        )
        return self.remember(student, record, standing, ["the work was refused"])

    def fail(self, student: str, reason: str) -> Standing:
        """For a student whom no worker could grade."""
        record = read_record(self.folder.record(student))
        record.views = ""
        return self.publish(ungraded(self.course, student, reason), record, ["the grader failed"])

    def keep_sources(self, submission: Submission, record: Record) -> None:
        folder = self.folder.sources(submission.student)
        sources = {name: content for name, content in submission.files.items() if name.endswith(".py")}
        for name in set(record.sources) - set(sources):
            (folder / name).unlink(missing_ok=True)
        for name, content in sources.items():
            write_whole(folder / name, content)
        record.sources = list(sources)


def _why_stale(judged: Judged | None, basis: Basis) -> list[str]:
    if judged is None:
        return ["more was graded"]
    return basis.changes_from(judged.basis) or ([] if judged.is_final else ["a grader error was tried again"])
