"""The rules of a push: what it does about one student, given what Canvas holds of them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from grader.canvas.objects import EXCUSED, Assignment, CanvasLatePolicy, CanvasSubmission
from grader.canvas.returns import Return
from grader.course.config import CourseConfig
from grader.files import digest
from grader.term.hand_ins import local
from grader.term.schema import CanvasLink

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


@dataclass(frozen=True)
class GradeChange:
    user: int
    name: str
    before: str  # points, EX or nothing
    after: str
    tag: str = ""  # ends the comment to be added, and tells a later push that it is there
    held: str = ""  # why nothing is sent
    is_deducted: bool = False  # by Canvas, from what we send
    is_seen: bool = False  # by the student, as soon as it is sent

    @property
    def is_due(self) -> bool:
        return not self.held and bool(self.tag or self.before != self.after)


@dataclass
class PushRules:
    config: CourseConfig
    link: CanvasLink
    assignment: Assignment
    returns: dict[int, Return]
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
        due = self.returns[submission.user_id]
        tag = f"[ml-grader {digest([due.fingerprint, due.grade, str(submission.attempt)])[:10]}]"
        comments = sorted(submission.submission_comments, key=lambda comment: comment.id)
        by_staff = (c.comment or "" for c in comments if c.author_id not in self.link.versions)
        return "" if not due.report or [tag] == _TAG.findall(" ".join(by_staff))[-1:] else tag

    def _change(self, submission: CanvasSubmission, pushed: list[str] | None) -> GradeChange:
        user, before = submission.user_id, submission.entered
        due = self.returns.get(user)
        is_seen = not self.assignment.post_manually or submission.posted_at is not None
        change = GradeChange(
            user, due.name if due else f"Canvas's user {user}", before, before, is_seen=is_seen
        )
        if submission.excused and not (due and due.grade and EXCUSED in (pushed or ())):
            return change
        if not due or self.link.versions[user] != submission.version(self.assignment):
            return replace(change, held=_STALE)
        if not due.grade:
            return replace(change, held=due.why_not)
        is_deducted = (
            due.grade != EXCUSED and submission.late and self.policy.late_submission_deduction_enabled
        )
        change = replace(change, after=due.grade, tag=self.tag(submission), is_deducted=is_deducted)
        is_decided = any(g.entry.decided(kind) for g in due.grades for kind in ("grade", "hand-in"))
        if user in self.link.unfetched and not is_decided:
            return replace(change, held=_UNFETCHED)
        clash = self._clash_of_policies(due, submission) if is_deducted else ""
        if clash:
            return replace(change, held=clash)
        if pushed:
            is_ours = before in pushed
        else:
            is_ours = not before or self.policy.gave(submission, self.assignment)
        if not (is_ours or before == due.grade or due.student in self.overwritten):
            return replace(change, held=_CHANGED)
        return change

    def _clash_of_policies(self, due: Return, submission: CanvasSubmission) -> str:
        if self.config.late and any(grade.late.due for grade in due.grades):
            return _TWO_POLICIES
        deadline = submission.deadline(self.assignment)
        for grade in due.grades:
            granted = grade.entry.decided("due")
            if deadline and granted and granted.time and local(granted.time, self.config) > deadline:
                return _EXTENDED
        return ""
