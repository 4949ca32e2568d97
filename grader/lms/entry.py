"""A class's download, listed but not yet read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from grader.files import digest
from grader.intake.limits import Refused
from grader.intake.names import Targets
from grader.intake.tidy import tidy
from grader.intake.tree import Node
from grader.report.summary import Attention
from grader.result import Note
from grader.submission import Submission

_NAME_BYTES = 150


class Person(Struct):
    name: str | None = None
    # By kind: "id" (the institution's number), "username", "email", or a platform's name for its own number.
    ids: dict[str, str] = {}


class Entry(Struct, kw_only=True):
    """An attempt by one student or group."""

    student: str  # unique in the download, and safe as a file name
    owner: str  # as the download spells it
    people: list[Person]  # several for a group whose members the download names
    submitted: datetime | None = None  # without a zone where the download gives none
    serial: int = 0
    late: bool | None = None  # the platform's own flag, if it has one
    origins: list[str] = []  # the names of its pieces in the download
    notes: list[Note] = []
    doubts: list[str] = []  # for staff
    refusal: str | None = None
    copies: list[list[Node]] = []  # several where, say, a zip lies beside its unpacked folder
    earlier: list["Entry"] = []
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
    layout: str  # a platform's name, "git" or "plain"
    entries: list[Entry]
    attention: list[Attention]


def file_names(names: Iterable[str]) -> Iterator[str]:
    """Each name itself, unless it cannot name a file or differs from an earlier one only in case."""
    taken: set[str] = set()
    for name in names:
        safe = re.sub(r'[/\\:*?"<>|]|^\.', "_", name).encode()[:_NAME_BYTES].decode(errors="ignore")
        if safe != name or safe.casefold() in taken:
            stem, suffix = safe, name
            while safe == stem or safe.casefold() in taken:
                suffix = digest([suffix])[:6]
                safe = f"{stem}-{suffix}"
        taken.add(safe.casefold())
        yield safe
