"""Where each grade goes: which export of which platform, which of its columns, and on what scale."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.course.config import AssignmentConfig, CourseConfig
from grader.lms.platforms import PLATFORMS
from grader.lms.roster import Roster
from grader.lms.upload import GradeColumn, fitting_column, may_be_for
from grader.report.summary import StudentSummary
from grader.report.text import number
from grader.term.matching import GivenRoster, Identity


@dataclass(frozen=True)
class Destination:
    assignments: tuple[str, ...]  # several if the platform takes their sum as one grade
    number: int  # of the roster
    roster: Roster
    column: GradeColumn | None

    def excuses(self, person: Identity) -> bool:
        row = person.rows.get(self.number)
        return bool(row and self.column and self.roster.table.cell(row.line, self.column.at).upper() == "EX")


def destinations(
    rosters: Sequence[GivenRoster], assignments: Sequence[AssignmentConfig], config: CourseConfig
) -> list[Destination]:
    """One for each assignment, or set of them, that an export was given for or has a column for."""
    ids = [assignment.id for assignment in assignments]
    exports = [(n, given) for n, given in enumerate(rosters) if given.roster.kind in PLATFORMS][::-1]
    sets = [tuple(id for id in ids if id in given.assignments) for _, given in exports]
    wanted = [each for each in dict.fromkeys([*sets, *((id,) for id in ids)]) if each]
    # A column that was found for one assignment is taken for no other.
    headers = {
        each: given.column for each, (_, given) in zip(sets[::-1], exports[::-1], strict=True) if given.column
    }
    found: dict[tuple[str, ...], Destination] = {}
    for guess in (False, True):
        # The oldest first: last week's export, given again, still belongs to last week.
        for each in sorted(
            wanted, key=lambda each: -max((at for at, s in enumerate(sets) if s == each), default=0)
        ):
            for (at, given), purpose in zip(exports, sets, strict=True):
                if each in found and found[each].column:
                    break
                if purpose == each or not guess:
                    column = _column(given.roster, each, purpose == each, headers, config, guess=guess)
                    if column or (purpose == each and each not in found):
                        found[each] = Destination(each, at, given.roster, column)
                    if column and not PLATFORMS[given.roster.kind].exports_one_assignment:
                        headers[each] = column.header
    return [found[each] for each in wanted if each in found]


def _column(
    roster: Roster,
    ids: tuple[str, ...],
    is_for_them: bool,
    headers: dict[tuple[str, ...], str],
    config: CourseConfig,
    *,
    guess: bool,
) -> GradeColumn | None:
    platform, table = PLATFORMS[roster.kind], roster.table
    columns = platform.columns(table)
    if platform.exports_one_assignment:
        return columns[0] if columns and is_for_them else None
    if ids in headers:
        return next((column for column in columns if column.header == headers[ids]), None)
    free = [column for column in columns if column.header not in headers.values()]
    empty = [c for c in free if all(table.cell(m.line, c.at).upper() in ("", "EX", "N/A") for m in roster)]
    own = [a for a in config.assignments if (a.id,) == ids]
    names = [own[0].id, own[0].title] if own else [config.title]
    others = [name for a in config.assignments if a not in own for name in (a.id, a.title)]
    if not guess:
        return fitting_column(free, empty, names, others)
    return empty[0] if empty and len(columns) == 1 and may_be_for(empty[0], names, others) else None


@dataclass(frozen=True)
class Scale:
    most: float  # in the course
    possible: float  # on the platform

    @classmethod
    def of(cls, config: CourseConfig, ids: Sequence[str], possible: float | None) -> "Scale":
        most = round(
            sum(t.points for a in config.assignments if a.id in ids for t in a.tasks if not t.bonus), 6
        )
        return cls(most, possible or most)

    def points(self, score: float) -> float:
        return round(score * self.possible / self.most, 2) if self.most else score

    @property
    def remark(self) -> str:
        if self.possible == self.most:
            return ""
        return f", scaled from {number(self.most)} to {number(self.possible)} points"

    def fault(self, graded: Sequence[StudentSummary]) -> str | None:
        """Why these students' grades must not be scaled, if so."""
        if self.possible <= self.most:
            return None
        added = sum((summary.manual or 0) > 0 for summary in graded)
        is_passed = any((summary.score or 0) > self.most for summary in graded)
        if 2 * added > len(graded) and is_passed:
            return (
                f"It gives {number(self.possible)} points and the "
                f"course {number(self.most)}, and most students have points added, which scaling would "
                "inflate. If those are for a part marked by hand, add it as a task with `manual: true` and "
                "name it in their rows. If not, make the two maximums equal."
            )
        return None
