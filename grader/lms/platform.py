"""What a learning platform's module provides.

A download needs only `read_download`. An upload needs `is_export`, `columns` and `grade_rows` together: staff
give the platform's grade sheet as the roster, and get it back filled in.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from grader.intake.tree import Node
from grader.lms.entry import DownloadItem, Person
from grader.lms.roster import Member
from grader.lms.table import CsvTable
from grader.lms.upload import GradeColumn, Grades, Rows


class Platform(ABC):
    manifest = ""  # a file of the platform's own at the top of its download
    export = ""  # what an instructor calls the file that serves as the roster
    # Headers that mean something else in its export than on a plain roster, by kind of id.
    id_titles: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    exports_one_assignment = False  # else its export is the whole gradebook
    feedback_needs_export = False
    takes_extra_credit = True  # else it ignores a grade above its maximum
    advice = ""  # how to upload

    @property
    def title(self) -> str:
        return type(self).__name__

    @abstractmethod
    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[DownloadItem]:
        """The items that it recognises among those at the top of a download."""

    def is_export(self, table: CsvTable) -> bool:
        return False

    def read_members(self, members: list[Member], table: CsvTable) -> list[Member]:
        """Add what only this platform's export says, and leave out the rows that are no students."""
        return members

    def columns(self, table: CsvTable) -> list[GradeColumn]:
        """The columns of its export that take points."""
        return []

    def grade_rows(self, table: CsvTable, column: GradeColumn, grades: Grades) -> Rows:
        """The file to import, header first."""
        return []

    def feedback_name(self, origins: Sequence[str], member: Member | None) -> str | None:
        """What a report is called in the zip that returns them, ending in one of `feedback_zip.FORMS`.

        `origins` are the names of the student's work in the download; `member` is their row of the export.
        """
        return None
