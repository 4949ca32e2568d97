"""What we read of Canvas's answers, under Canvas's names."""

from datetime import datetime, timedelta

from msgspec import Struct

from grader.report.text import number

EXCUSED = "EX"


class Named(Struct):
    """A section or a group."""

    id: int
    name: str = ""


class Enrollment(Struct):
    course_section_id: int | None = None


class User(Named):
    sortable_name: str | None = None
    sis_user_id: str | None = None
    login_id: str | None = None
    enrollments: list[Enrollment] = []


class Assignment(Named):
    points_possible: float | None = None
    grading_type: str = "points"
    due_at: datetime | None = None
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None
    anonymize_students: bool | None = None
    moderated_grading: bool | None = None
    grades_published: bool | None = None
    post_manually: bool | None = None

    @property
    def shares_grades(self) -> bool:
        """Whether a grade for one member of a group goes to all."""
        return bool(self.group_category_id and not self.grade_group_students_individually)


class Attachment(Struct):
    id: int
    display_name: str
    size: int | None = None
    url: str | None = None


class Comment(Struct):
    id: int
    author_id: int | None = None
    comment: str | None = None


class CanvasAttempt(Struct, kw_only=True):
    attempt: int | None = None
    submitted_at: datetime | None = None
    attachments: list[Attachment] | None = None


class CanvasSubmission(CanvasAttempt, kw_only=True):
    """One student's place in an assignment, whether they handed anything in or not."""

    user_id: int
    score: float | None = None  # after Canvas's own deduction
    points_deducted: float | None = None
    excused: bool | None = None
    grader_id: int | None = None
    grade_matches_current_submission: bool | None = None  # false once they hand in after it was given
    posted_at: datetime | None = None  # since when they can see their grade
    late: bool = False
    late_policy_status: str | None = None  # set by staff
    custom_grade_status_id: int | str | None = None  # a status of the site's own, with which nothing is late
    seconds_late: float = 0
    cached_due_date: datetime | None = None  # with every override for them, their group or their section
    submission_history: list[CanvasAttempt] = []
    submission_comments: list[Comment] = []

    @property
    def entered(self) -> str:
        """The grade as it was entered: points, EX, or nothing."""
        if self.excused:
            return EXCUSED
        return "" if self.score is None else number(self.score + (self.points_deducted or 0))

    @property
    def attempts(self) -> list[CanvasAttempt]:
        """Oldest first."""
        by_number = {
            each.attempt or 0: each for each in (*self.submission_history, self) if each.submitted_at
        }
        return [by_number[at] for at in sorted(by_number)]

    def deadline(self, assignment: Assignment) -> datetime | None:
        """Their own, with what staff have said in the gradebook about their lateness."""
        due, submitted = self.cached_due_date, self.submitted_at
        if not submitted:
            return due
        if self.custom_grade_status_id or self.late_policy_status in ("none", "extended"):
            return max(submitted, due or submitted)
        if self.late_policy_status == "late":
            return submitted - timedelta(seconds=self.seconds_late)
        if assignment.due_at and not due:  # others have a deadline, and they have none
            return submitted
        return due

    def version(self, assignment: Assignment) -> str:
        """Changes with anything in Canvas that a grade depends on."""
        return f"{self.attempt} {self.deadline(assignment) if self.submitted_at else ''}"


class CanvasLatePolicy(Struct):
    late_submission_deduction_enabled: bool = False
    missing_submission_deduction_enabled: bool = False
    missing_submission_deduction: float = 100  # per cent

    def gave(self, submission: CanvasSubmission, assignment: Assignment) -> bool:
        """Whether the grade is the one that Canvas itself gives to missing work."""
        if submission.grader_id is None:
            return True
        # Whoever changes a status becomes the grader, so it is also known by its value and its age.
        points = (assignment.points_possible or 0) * (1 - self.missing_submission_deduction / 100)
        return (
            self.missing_submission_deduction_enabled
            and submission.entered == number(points)
            and submission.attempt == 1
            and submission.grade_matches_current_submission is False
        )


class UploadForm(Struct):
    upload_url: str
    upload_params: dict[str, str | int | float | None]
