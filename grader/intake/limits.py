"""How much one student may hand in."""

from grader.errors import UsageError

MB = 1_000_000
ARCHIVE_BYTES = 100 * MB  # one zip or tar file, as stored
ARCHIVE_ENTRIES = 50_000  # with room for a virtual environment, which is never unpacked
ARCHIVE_DEPTH = 3  # archives inside one another
UNPACKED_BYTES = 200 * MB  # all that is read
FILES = 5_000  # files and folders, apart from clutter
FOLDER_DEPTH = 24
SOURCE_BYTES = 1 * MB
SOURCE_LINES = 100_000
NOTEBOOK_BYTES = 40 * MB  # with its stored output
NOTEBOOK_CELLS = 10_000
DATA_BYTES = 1 * MB
KEPT_BYTES = 8 * MB  # code and data
DOCUMENT_BYTES = 25 * MB  # a PDF, picture or notebook that is kept for marking
ALL_DOCUMENTS_BYTES = 50 * MB


class Refused(UsageError):
    """One student's work cannot be graded as it stands. The rest of a class is not affected."""


def require_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refused(f"{name} is larger than the limit of {limit // MB} MB. Hand in a smaller one.")


def require_lines(name: str, lines: int) -> None:
    if lines > SOURCE_LINES:
        raise Refused(f"{name} has more than {SOURCE_LINES:,} lines. Hand in a shorter one.")
