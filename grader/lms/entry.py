"""A class's download, listed but not yet read."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.intake.choice import Targets
from grader.intake.limits import Refused
from grader.intake.tidy import tidy
from grader.intake.tree import Node
from grader.result import Note
from grader.submission import Submission

Layout = Literal["canvas", "moodle", "blackboard", "brightspace", "gradescope", "git", "plain"]
# "id" is the institution's student number; a platform's name stands for its own number.
IdKind = Literal["id", "username", "email", "canvas", "moodle", "brightspace"]


class Person(Struct):
    name: str | None = None
    ids: dict[IdKind, str] = {}


class Attention(Struct):
    """Something that needs a human. For staff only, as it may name any student."""

    text: str
    student: str | None = None


class Entry(Struct, kw_only=True):
    """The work of one student or group. It can be pickled, and loaded in any process."""

    student: str  # unique in the class, the same in the next download, and safe as a file name
    people: list[Person]  # several for a group whose members the download names
    submitted: datetime | None = None  # without a zone where the download gives none
    late: bool | None = None  # the platform's own flag, if it has one
    notes: list[Note] = []
    refusal: str | None = None
    copies: list[list[Node]] = []  # several where, say, a zip lies beside its unpacked folder
    modules: Sequence[str] = ()
    defines: Targets | None = None

    @property
    def name(self) -> str | None:
        return ", ".join(person.name for person in self.people if person.name) or None

    def load(self) -> Submission:
        """Read and tidy the files, or raise `Refused` with the reason."""
        if self.refusal:
            raise Refused(self.refusal)
        first, *others = (tidy(self.student, nodes, self.modules, self.defines) for nodes in self.copies)
        if any(other.files != first.files for other in others):
            raise Refused("The download holds different copies of this work. Keep only the one to grade.")
        return replace(first, notes=self.notes + first.notes)


class Download(Struct):
    layout: Layout
    entries: list[Entry]
    attention: list[Attention]
