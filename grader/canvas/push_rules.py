"""What the term has to return to each student, and what a push does about it, given what Canvas holds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec import Struct, json
from msgspec.structs import replace

from grader.canvas.objects import EXCUSED, Assignment, CanvasLatePolicy, CanvasSubmission
from grader.course.config import CourseConfig
from grader.errors import UsageError
from grader.files import digest
from grader.report.summary import StudentSummary
from grader.report.text import number
from grader.result import Result
from grader.term.destinations import Scale
from grader.term.hand_ins import local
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
_TAG = re.compile(r"\[ml-grader \w+\]")
_STALE = "Their attempts or deadline in Canvas are not those of the last pull. Pull again."
_UNFETCHED = "A file of their latest attempt could not be fetched. Pull again, or decide in the adjustments."
_CHANGED = "Somebody else set or changed this grade in Canvas. To replace it, pass --overwrite STUDENT."
_TWO_POLICIES = (
    "Late, and both Canvas and assignments.yaml have a late policy. Turn one off, so that only one deducts."
)
_EXTENDED = "Canvas would deduct for lateness despite their extension here. Give it in Canvas too, and pull."
_PARTNER = "Canvas gives a group one grade, and a partner is held back."
_UNEQUAL = (
    "Canvas gives a group one grade, but these partners' grades differ. "
    'Tick "Assign grades to each student individually" in Canvas.'
)


class GradeToReturn(Struct):
    student: str  # in the term
    name: str
    grades: list[Grade]
    grade: str = ""  # on Canvas's scale, or EX
    why_not: str = ""  # if there is no grade
    report: Result | None = None
    fingerprint: str = ""  # of what the report says
    doubts: list[str] = []


def returns_of(term: Term, link: CanvasLink, scale: Scale) -> dict[int, GradeToReturn]:
    """By Canvas's number for each student."""
    book, ids, graded = term.book, link.assignments, []
    with_overall = book.carries_overall(ids)
    returns: dict[int, GradeToReturn] = {}
    student_files = StudentFiles(term.folder, term.records, book.config, term.records.settings.revealed, "")
    for student in book.directory.students:
        users = {user: name for user, name in _users(student).items() if user in link.versions}
        if not users:
            continue
        transcript = book.transcript(student)
        grades = grades_of(transcript, book.config, term.records)
        published = student_files.summarised(transcript, grades)
        summary = published.summary.narrowed(ids, with_overall=with_overall)
        ours = GradeToReturn(student.id, "", [grade for grade in grades if grade.result.id in ids])
        ours.grade, ours.why_not = _grade(summary, ours.grades, scale)
        if ours.grade not in ("", EXCUSED):
            graded.append(summary)
            ours.report = student_files.for_student(transcript, grades, ids, with_overall)
            # Without who it is for: that changes when, say, a group breaks up in a later week.
            anonymous = replace(ours.report, student="", name=None, provenance=None)
            ours.fingerprint = digest([json.encode(anonymous)])
            ours.doubts = [a.text for a in published.attention if a.assignment in ids and a.urgency != "note"]
        returns |= {user: replace(ours, name=name) for user, name in users.items()}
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


class GradeChange(Struct, frozen=True):
    user: int
    name: str
    before: str  # points, EX or nothing
    after: str
    tag: str = ""  # ends the comment to be added, and tells a later push that it is there
    held: str = ""  # why nothing is sent
    is_deducted: bool = False  # by Canvas, from what we send
    is_seen: bool = False  # by the student, as soon as it is sent

    @property
    def is_to_send(self) -> bool:
        return not self.held and bool(self.tag or self.before != self.after)


@dataclass
class PushRules:
    config: CourseConfig
    link: CanvasLink
    assignment: Assignment
    returns: dict[int, GradeToReturn]
    policy: CanvasLatePolicy
    overwritten: Collection[str]  # students whose grade in Canvas may be replaced, whoever set it

    def changes(
        self, partners: Sequence[CanvasSubmission], pushed: Sequence[list[str] | None]
    ) -> list[GradeChange]:
        """For one student, or a group that shares a grade. `pushed` is what we may have left for each."""
        changes = list(map(self._change, partners, pushed))
        # Canvas passes a group's grade to all its members but the excused.
        sharing = [change for change in changes if change.held or change.after != EXCUSED]
        if any(change.held for change in sharing):
            reason = _PARTNER
        elif len({change.after for change in sharing}) > 1:
            reason = _UNEQUAL
        else:
            return changes
        return [replace(c, held=c.held or reason) if c in sharing else c for c in changes]

    def tag(self, submission: CanvasSubmission) -> str:
        """Empty if the last report in Canvas is the present one."""
        ours = self.returns[submission.user_id]
        tag = f"[ml-grader {digest([ours.fingerprint, ours.grade, str(submission.attempt)])[:10]}]"
        comments = sorted(submission.submission_comments, key=lambda comment: comment.id)
        by_staff = (c.comment or "" for c in comments if c.author_id not in self.link.versions)
        return "" if not ours.report or [tag] == _TAG.findall(" ".join(by_staff))[-1:] else tag

    def _change(self, submission: CanvasSubmission, pushed: list[str] | None) -> GradeChange:
        user, before = submission.user_id, submission.entered
        ours = self.returns.get(user)
        is_seen = not self.assignment.post_manually or submission.posted_at is not None
        change = GradeChange(
            user, ours.name if ours else f"Canvas's user {user}", before, before, is_seen=is_seen
        )
        if submission.excused and not (ours and ours.grade and EXCUSED in (pushed or ())):
            return change
        if not ours or self.link.versions[user] != submission.version(self.assignment):
            return replace(change, held=_STALE)
        if not ours.grade:
            return replace(change, held=ours.why_not)
        is_deducted = (
            ours.grade != EXCUSED and submission.late and self.policy.late_submission_deduction_enabled
        )
        change = replace(change, after=ours.grade, tag=self.tag(submission), is_deducted=is_deducted)
        is_decided = any(g.entry.decided(kind) for g in ours.grades for kind in ("grade", "hand-in"))
        if user in self.link.unfetched and not is_decided:
            return replace(change, held=_UNFETCHED)
        clash = self._clash_of_policies(ours, submission) if is_deducted else ""
        if clash:
            return replace(change, held=clash)
        if pushed:
            is_ours = before in pushed
        else:
            is_ours = not before or self.policy.gave(submission, self.assignment)
        if not (is_ours or before == ours.grade or ours.student in self.overwritten):
            return replace(change, held=_CHANGED)
        return change

    def _clash_of_policies(self, ours: GradeToReturn, submission: CanvasSubmission) -> str:
        if self.config.late and any(grade.late.due for grade in ours.grades):
            return _TWO_POLICIES
        deadline = submission.deadline(self.assignment)
        for grade in ours.grades:
            granted = grade.entry.decided("due")
            if deadline and granted and granted.time and local(granted.time, self.config) > deadline:
                return _EXTENDED
        return ""
