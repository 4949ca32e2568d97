"""One student's work, tidied and in memory: what intake hands to the judge."""

from msgspec import Struct

from grader.files import digest
from grader.result import Note


class Submission(Struct, kw_only=True):
    student: str
    # By relative POSIX path. An assignment's module is "<assignment id>.py", and absent if not handed in.
    files: dict[str, bytes]
    notes: list[Note] = []

    @property
    def digest(self) -> str:
        return digest(part for name in sorted(self.files) for part in (name, self.files[name]))
