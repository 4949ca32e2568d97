"""One student's work, tidied and in memory: what intake hands to grading."""

from msgspec import Struct

from grader.files import digest
from grader.result import Note

_DOCUMENTS = (
    *(".pdf", ".md", ".ipynb", ".docx", ".odt", ".rtf", ".tex", ".html"),
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".svg"),
)


def is_document(name: str) -> bool:
    """Whether a file is for staff to read, as opposed to code and data."""
    return name.lower().endswith(_DOCUMENTS)


class Submission(Struct, kw_only=True):
    student: str
    # By relative POSIX path. An assignment's module is "<assignment id>.py", and absent if not handed in.
    # If it was made from a notebook, that is "<assignment id>.ipynb".
    files: dict[str, bytes]
    notes: list[Note] = []

    @property
    def program(self) -> dict[str, bytes]:
        """The files that the student's process gets."""
        return {name: content for name, content in self.files.items() if not is_document(name)}

    @property
    def digest(self) -> str:
        return digest(part for name in sorted(self.files) for part in (name, self.files[name]))
