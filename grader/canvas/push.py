"""Returning one assignment's grades and reports. What is done is read from Canvas, so a push can resume."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from grader.canvas.client import Client, Fields
from grader.canvas.connection import CanvasRefusal, Outage
from grader.canvas.objects import EXCUSED, CanvasSubmission
from grader.canvas.push_rules import GradeChange, PushRules, returns_of
from grader.errors import UsageError
from grader.intake.tree import printable
from grader.report.html import student_page
from grader.report.text import number
from grader.term.destinations import Scale
from grader.term.schema import CanvasLink
from grader.term.term import Term

_TAKE_POINTS = ("points", "percent", "letter_grade", "gpa_scale")


class Push:
    """Making one changes nothing. `plan` holds the changes for each student, or group that shares a grade."""

    def __init__(self, term: Term, client: Client, link: CanvasLink, overwritten: Collection[str]) -> None:
        self.records, self.client, self.link = term.records, client, link
        assignment = client.assignment
        self.title = printable(assignment.name)
        if assignment.grading_type not in _TAKE_POINTS:
            raise UsageError(f'{self.title} takes no points in Canvas. Change "Display Grade as" there.')
        if assignment.anonymize_students or (
            assignment.moderated_grading and not assignment.grades_published
        ):
            raise UsageError(f"{self.title} is moderated or anonymous, so grade it in Canvas itself.")
        self.scale = Scale.of(term.config, link.assignments, assignment.points_possible)
        self.returns = returns_of(term, link, self.scale)
        self._rules = PushRules(
            term.config, link, assignment, self.returns, client.late_policy(), overwritten
        )
        enrolled = {user.id for user in client.students()}
        groups = client.groups if assignment.shares_grades else {}
        together: dict[object, list[CanvasSubmission]] = defaultdict(list)
        for user, submission in client.submissions("submission_comments").items():
            if user in enrolled:
                together[("group", groups[user].id) if user in groups else user].append(submission)
        self.plan = [self._changes(partners) for partners in together.values()]

    def note_agreement(self) -> None:
        """A grade that is already right, as after an import, is from now on ours to change."""
        with self.records.transaction():
            for change in (change for changes in self.plan for change in changes):
                ours = self.returns.get(change.user)
                if ours and not change.held and change.before == ours.grade != EXCUSED:
                    self._remember(change.user, change.before)

    def send(self, changes: Sequence[GradeChange]) -> Iterator[tuple[GradeChange, str]]:
        """Yields each change that was to be sent, with what went wrong, if anything."""
        to_send = [change for change in changes if change.is_to_send]
        to_send.sort(
            key=lambda change: change.after != EXCUSED
        )  # excused first, or they get the group's grade
        try:
            # The question may have waited for an hour, while a colleague graded or a student handed in.
            current = {change.user: self.client.submission(change.user) for change in changes}
            if self._changes(list(current.values())) != list(changes):
                yield from ((change, "It changed in Canvas after the list was shown.") for change in to_send)
                return
            with self.records.transaction():
                for change in to_send:  # before it is sent, in case we never hear the answer
                    self._remember(change.user, change.after, *self._pushed(change.user) or [change.before])
            # SpeedGrader shows a group only its group comments, and Canvas gives one to every member.
            tags = {change.tag for change in changes if change.after != EXCUSED}
            is_for_group = self.client.assignment.shares_grades and len(tags) == 1
            has_commented = False
            while to_send:
                change = to_send[0]
                comment: Fields = {}
                if change.tag and not (is_for_group and has_commented):
                    comment = self._comment(change, current[change.user].attempt, is_for_group)
                    has_commented = True
                yield change, self._send(change, comment)
                to_send.pop(0)
        except CanvasRefusal as refusal:
            yield from ((change, str(refusal)) for change in to_send)

    def _send(self, change: GradeChange, comment: Fields) -> str:
        fields: Fields = {"submission[excuse]": "true"}
        if change.after != EXCUSED:
            fields = {"submission[posted_grade]": change.after, "prefer_points_over_scheme": "true"}
        cut = None
        try:
            self.client.update(change.user, fields | comment)
        except Outage as outage:
            cut = outage  # it may have arrived all the same
        now = self.client.submission(change.user)
        if now.entered != change.after or self._rules.tag(now):
            if cut:
                raise cut
            return f"Canvas took it, but shows {now.entered or 'no grade'} or no report. Look at it there."
        self._remember(change.user, change.after)
        return ""

    def _comment(self, change: GradeChange, attempt: int | None, is_for_group: bool) -> Fields:
        report = self.returns[change.user].report
        assert report
        name = f"{'+'.join(self.link.assignments)}-report.html"
        text = f"{change.after} of {number(self.scale.possible)} points"
        if change.is_deducted:
            text += ", before any deduction for lateness"
        fields: Fields = {
            "comment[text_comment]": f"{text}. Download the report and open it in a browser. {change.tag}",
            "comment[file_ids][]": self.client.upload_report(change.user, name, student_page(report)),
        }
        if attempt:  # or it shows under the first
            fields["comment[attempt]"] = attempt
        if is_for_group:
            fields["comment[group_comment]"] = "true"
        return fields

    def _changes(self, partners: Sequence[CanvasSubmission]) -> list[GradeChange]:
        return self._rules.changes(partners, [self._pushed(each.user_id) for each in partners])

    def _key(self, user: int) -> str:
        return f"{self.link.site}/{self.link.id}/{user}"

    def _pushed(self, user: int) -> list[str] | None:
        return self.records.canvas_grades.get(self._key(user))

    def _remember(self, user: int, *grades: str) -> None:
        self.records.canvas_grades.put(self._key(user), sorted(set(grades)))
