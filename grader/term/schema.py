"""All that a term stores. A new field needs a default, so that older records still open."""

import sys
from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from grader.lms.entry import Person
from grader.report.summary import Attention, StudentSummary
from grader.result import Note

# The docstrings, rules and hints in each of a course's files, by its name and the digest of its code.
Wording = dict[str, list[str]]


class Stored(Struct, kw_only=True, omit_defaults=True, gc=False):
    """None is part of a circle of references, so the garbage collector need not look at a term's many."""


class HandIn(Stored, kw_only=True):
    """One attempt at one assignment, by a student or group."""

    id: str  # what staff write to choose it
    assignment: str
    owner: str  # as the download names them
    people: list[Person]
    layout: str = "plain"
    download: str = ""  # equal for those that first came together
    source: str = ""  # the name of that download
    download_size: int = 0  # how many students it held
    origins: list[str] = []  # the names of its items there
    submitted: datetime | None = None
    serial: int = 0
    late: bool | None = None
    files: str = ""  # the key of its files in the records
    code: str = ""  # a digest of the files that its result can depend on
    work: str = ""  # and of those that a mark can depend on
    has_work: bool = False  # else nothing was found for this assignment, or only the template
    came_along: bool = False  # with new work for another assignment, in the download for that one
    is_whole: bool = True  # else some of its files are lost, and its code cannot be run again
    refusal: str | None = None
    notes: tuple[Note, ...] = ()
    doubts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """A large term has tens of thousands, and one copy of what they have in common will do."""
        self.assignment, self.layout = sys.intern(self.assignment), sys.intern(self.layout)
        self.download, self.source = sys.intern(self.download), sys.intern(self.source)
        if self.files == self.code == self.work:
            self.code = self.work = self.files


class StoredRoster(Stored, kw_only=True):
    name: str
    text: str
    assignments: list[str]  # those that it was given for
    column: str | None = None  # the header of the column that staff named for them


class RubricItem(Stored, kw_only=True):
    id: str
    text: str
    points: float


class Rubric(Stored, kw_only=True):
    items: list[RubricItem] = []
    counts_up: bool = False  # from zero, and not down from the task's points
    former: dict[str, str] = {}  # the id of each item that was changed, by what it used to say


class Marking(Stored, kw_only=True):
    """What a mark is made of, so that it can follow a change of the rubric."""

    score: float | None = None  # as it was typed. Without one, the items give the score, if there are any
    items: list[str] = []
    comment: str = ""


class SheetMark(Stored, kw_only=True):
    """A mark from an assistant's sheet. If it conflicts with ours, it is kept until staff choose."""

    who: list[str]
    assignment: str
    task: str
    points: float | None
    items: list[RubricItem]
    comment: str
    work: str
    source: str
    is_settled: bool = False


class Decision(Stored, kw_only=True):
    """Something that staff decided. A later batch replaces one of the same student, place and kind."""

    who: list[str]  # see `Identity.handle`
    assignment: str | None = None  # None for the total
    task: str | None = None
    kind: Literal["points", "mark", "group mark", "comment", "grade", "due", "submitted", "hand-in"]
    # What "points" add, a task's score for a mark, an assignment's for a grade. A grade with none excuses.
    points: float | None = None
    text: str = ""
    time: datetime | None = None
    is_withdrawal: bool = False
    work: str = ""  # the `work` of the hand-in that counted when it was made
    source: str = ""  # the file that it came in, if any
    marking: Marking | None = None  # of a mark from `grader mark`
    automatic: float | None = None  # what the checks gave when a mark was given; for a group, the least
    out_of: float | None = None  # what the task was worth then
    named_no_assignment: bool = False
    batch: int = 0


class Basis(Struct, frozen=True, gc=False):
    """Digests of all that a result depends on besides the files. Points and policy are not among them."""

    checks: str = ""
    settings: str = ""
    software: str = ""  # the grader, and the packages that the assignment allows
    wording: str = ""  # of rules and hints, which a stored result can be given without running code


_IN_COMMON: dict[object, tuple[Basis, str, dict[str, str], list[str]]] = {}


class StoredResult(Stored, kw_only=True):
    """What is known of an `AssignmentResult` in the records without decoding it."""

    digest: str
    basis: Basis
    is_attempted: bool
    is_final: bool  # not so after an error of the grader's, which is always tried again
    bank: str = ""
    versions: dict[str, str] = {}
    confinement: list[str] = []
    # By task: equal for results that fail it alike.
    failure_groups: dict[str, str] = field(default_factory=dict, name="likenesses")

    def __post_init__(self) -> None:
        """A large term has tens of thousands, and one copy of what they have in common will do."""
        key = self.basis, self.bank, *self.versions.items(), *self.confinement
        own = self.basis, self.bank, self.versions, self.confinement
        self.basis, self.bank, self.versions, self.confinement = _IN_COMMON.setdefault(key, own)


class ScoreParts(Stored, kw_only=True):
    """The parts of a score and what each came from, to say later why it moved."""

    score: float | None = None
    state: str = "missing"
    hand_in: str = ""
    code: str = ""
    is_chosen: bool = False
    basis: Basis = Basis()
    points: list[float] = []
    automatic: float = 0
    marks: dict[str, float] = {}
    adjustments: list[float] = []
    grade: float | None = None
    percent_off: float = 0
    submitted: str = ""
    extension: str = ""
    deadline: str = ""
    slip_days: int = 0


class Written(Struct, array_like=True, gc=False):
    key: str  # a digest of what the file was made from
    checksum: int
    changed: int = 0  # when the disk last changed it, in nanoseconds


class PublishedSummary(Stored, kw_only=True):
    """What the folder shows of one student."""

    key: str = ""  # a digest of all that it was made from
    who: list[str]
    summary: StudentSummary
    attention: list[Attention] = []
    files: dict[str, Written] = {}


class Published(PublishedSummary, kw_only=True):
    """With what is needed only when it changes."""

    causes: dict[str, ScoreParts] = field(default_factory=dict)


class CanvasLink(Stored, kw_only=True):
    """An assignment on a Canvas site, as of the last pull. Students go by Canvas's number for them."""

    site: str
    course: int
    id: int
    assignments: list[str]  # several if it takes their sum
    versions: dict[int, str] = {}  # each student's attempt and deadline
    unfetched: list[int] = []  # those with a file that Canvas would not give


class Settings(Stored, kw_only=True):
    course: bytes = b""  # its folder
    config: bytes = b""  # as of the last run, without the hidden seed
    seed: str = ""  # a digest of that
    revealed: list[str] = []
    latest: list[str] = []  # the assignments that the last download was for
    notices: list[Attention] = []  # about the inputs of the last run
    sheets: dict[str, Written] = {}
