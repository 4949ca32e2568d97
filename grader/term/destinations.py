"""Where each grade goes: which export of which platform, which of its columns, and on what scale."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from grader.course.config import AssignmentConfig, CourseConfig
from grader.lms.platforms import PLATFORMS
from grader.lms.roster import Roster
from grader.lms.upload import GradeColumn, fitting_column, may_be_for
from grader.report import text
from grader.report.summary import StudentSummary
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
    exports = {}  # by its number, what each was given for
    headers = {}  # a column that was named or found for some assignments is taken for no others
    for number, given in enumerate(rosters):
        if given.roster.kind in PLATFORMS:
            purpose = tuple(id for id in ids if id in given.assignments)
            exports[number] = purpose
            if given.column:
                headers[purpose] = given.column
    exports = dict(reversed(exports.items()))  # the latest is tried first
    wanted = [each for each in dict.fromkeys([*exports.values(), *((id,) for id in ids)]) if each]
    # The oldest chooses first: last week's export, given again, still belongs to last week.
    ages = {purpose: age for age, purpose in enumerate(exports.values())}
    oldest_first = sorted(wanted, key=lambda each: -ages.get(each, 0))
    found: dict[tuple[str, ...], Destination] = {}
    # Titles settle all that they can, before any assignment guesses at an empty column.
    for guess, each in itertools.product((False, True), oldest_first):
        for number, purpose in exports.items():
            if each in found and found[each].column:
                break
            roster, is_for_them = rosters[number].roster, purpose == each
            if guess and not is_for_them:
                continue
            column = _column(roster, each, is_for_them, headers, config, guess=guess)
            if column or (is_for_them and each not in found):
                found[each] = Destination(each, number, roster, column)
            if column and not PLATFORMS[roster.kind].exports_one_assignment:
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
        tasks = [
            task for assignment in config.assignments if assignment.id in ids for task in assignment.tasks
        ]
        most = round(sum(task.points for task in tasks if not task.bonus), 6)
        return cls(most, possible or most)

    def points(self, score: float) -> float:
        return round(score * self.possible / self.most, 2) if self.most else score

    @property
    def remark(self) -> str:
        if self.possible == self.most:
            return ""
        return f", scaled from {text.number(self.most)} to {text.number(self.possible)} points"

    def fault(self, graded: Sequence[StudentSummary]) -> str | None:
        """Why these students' grades must not be scaled, if so."""
        if self.possible <= self.most:
            return None
        added = sum((summary.manual or 0) > 0 for summary in graded)
        is_passed = any((summary.score or 0) > self.most for summary in graded)
        if 2 * added > len(graded) and is_passed:
            return (
                f"It gives {text.number(self.possible)} points and the "
                f"course {text.number(self.most)}, and most students have points added, which scaling would "
                "inflate. If those are for a part marked by hand, add it as a task with `manual: true` and "
                "name it in their rows. If not, make the two maximums equal."
            )
        return None
