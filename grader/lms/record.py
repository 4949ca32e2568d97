"""What a run remembers of each student, so that the next one does only what has changed."""

from pathlib import Path
from typing import Literal

from msgspec import MsgspecError, Raw, Struct, json, msgpack
from msgspec.structs import astuple

from grader.course.bank.format import Bank
from grader.course.bank.store import folder_digest
from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.files import digest, write_whole
from grader.lms import Row
from grader.report.summary import StudentSummary
from grader.software import software_digest


class Basis(Struct, frozen=True):
    """Digests of all that the verdicts on one assignment depend on. Points and policy are not among them."""

    files: str
    checks: str
    settings: str
    software: str

    def changes_from(self, old: "Basis") -> list[str]:
        reasons = (
            "the files changed",
            "the checks changed",
            "the limits or rules changed",
            "the grader changed",
        )
        return [reason for reason, a, b in zip(reasons, astuple(self), astuple(old), strict=True) if a != b]


class Judged(Struct):
    basis: Basis
    result: Raw  # an AssignmentResult, decoded only if its reports must be written again
    confinement: list[str]
    is_final: bool  # not so after an error of the grader's, which is always tried again


class Standing(Struct):
    """What the class page and the exports need."""

    summary: StudentSummary
    row: Row
    attention: list[str] = []
    moved: str | None = None
    was_run: bool = False


class Record(Struct, kw_only=True):
    format: Literal[1] = 1
    judged: dict[str, Judged] = {}
    views: str = ""  # a digest of what the reports were made from
    sources: list[str] = []
    standing: Standing | None = None
    run: int = 0  # how many runs had finished when `standing` was made

    def save(self, path: Path) -> None:
        write_whole(path, msgpack.encode(self))


def read_record(path: Path) -> Record:
    """An empty one if there is none to read: the student is then graded afresh."""
    try:
        return msgpack.decode(path.read_bytes(), type=Record)
    except (FileNotFoundError, MsgspecError):
        return Record()


def course_bases(course: Course, banks: dict[str, Bank], *, confine: bool) -> dict[str, Basis]:
    """For each assignment, with `files` still to be filled in."""
    config = course.config

    def basis(assignment: AssignmentConfig) -> Basis:
        checks = digest([banks[assignment.id].digest, folder_digest(course, assignment)])
        links = [(task.uses, task.needs) for task in assignment.tasks]
        rules = (
            config.limits,
            config.hidden_share,
            config.allowed_imports,
            config.forbidden_imports,
            links,
            confine,
        )
        return Basis("", checks, digest([json.encode(rules)]), software_digest())

    return {assignment.id: basis(assignment) for assignment in course.assignments}
