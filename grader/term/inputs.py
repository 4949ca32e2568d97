"""What a run adds to a term: downloads, a roster and adjustments. All is stored, or on an error nothing."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from grader.course.config import CourseConfig
from grader.course.location import Course
from grader.course.times import known_time
from grader.errors import UsageError
from grader.files import digest
from grader.intake.tree import printable
from grader.lms.download import read_class
from grader.lms.entry import Download
from grader.lms.platforms import PLATFORMS
from grader.lms.roster import Roster
from grader.lms.roster_file import read_roster
from grader.lms.upload import named_column
from grader.report.summary import Attention
from grader.term.adjustments import read_adjustments
from grader.term.attention import TO_COUNT_IT, row_for
from grader.term.gradebook import given_rosters
from grader.term.hand_ins import Inbox, in_order, local, new_id, templates_of
from grader.term.matching import Owners
from grader.term.schema import HandIn, StoredRoster
from grader.term.term import Term

_NEEDS_A_GRADEBOOK = "--column names a column of a gradebook. Give the platform's export as the roster."


@dataclass(kw_only=True)
class RunInputs:
    course: Course
    paths: Sequence[Path] = ()
    downloads: dict[str, Download] = field(default_factory=dict)  # by name, such as those fetched from a site
    roster: Path | None = None
    adjustments: Path | None = None
    column: str | None = None
    reveal: bool = False
    are_named: bool = False  # whether staff named the course's assignments, or took all

    @property
    def files(self) -> list[Path]:
        return [*self.paths, *filter(None, (self.roster, self.adjustments))]

    def add_to(self, term: Term) -> None:
        with term.records.transaction():
            term.adopt(self.course)
            roster = read_roster(self.roster) if self.roster else None
            templates = templates_of(self.course) if self.paths or self.downloads else {}
            inbox = Inbox(term.records, term.config, templates)
            scope, notices = self._add_downloads(term, inbox, roster)  # the assignments that this run is for
            if not scope and self.are_named:
                scope = [assignment.id for assignment in self.course.assignments]
            latest = scope or term.records.settings.latest
            if roster:
                purpose = _purpose(roster, term, scope) or latest
                latest = scope or purpose
                self._add_roster(term, roster, purpose, inbox.seen)
            elif self.column:  # of the last roster, which now serves these assignments too
                rosters = given_rosters(term.records)
                if not rosters:
                    raise UsageError(_NEEDS_A_GRADEBOOK)
                self._add_roster(term, rosters[-1].roster, latest, inbox.seen)
            begun = [assignment.id for assignment in term.book.assignments]
            if not (scope or begun):
                raise UsageError(f"{term.folder.root} holds no term yet. Name a download to grade.")
            notices += _passed_over(term, inbox.seen)
            if self.adjustments:
                adjusted = begun if not scope and begun == latest else scope
                notices += read_adjustments(self.adjustments, term, adjusted)
            with term.records.changing_settings() as settings:
                settings.latest, settings.notices = latest, notices
                # Hidden checks are hidden again when their own assignment is graded without the option.
                revealed = set(settings.revealed) - set(scope)
                if self.reveal:
                    revealed.update(scope or begun)
                settings.revealed = sorted(revealed)

    def _add_downloads(
        self, term: Term, inbox: Inbox, roster: Roster | None
    ) -> tuple[list[str], list[Attention]]:
        config, downloads = self.course.config, list(self.downloads.items())
        rosters = [given.roster for given in given_rosters(term.records)]
        if roster:
            rosters.append(roster)
        for path in self.paths:
            download = read_class(
                path,
                [assignment.id for assignment in config.assignments],
                [member for each in rosters for member in each],
                ignore=[term.folder.root, *self.files, *term.folder.entries],
                defines=config.targets,
            )
            downloads.append((printable(path.resolve().name), download))
        purpose, notices = set(), []
        for name, download in downloads:
            purpose.update(
                inbox.add_download(download, name, self.course.assignments, are_named=self.are_named)
            )
            notices += download.attention
        return [assignment.id for assignment in config.assignments if assignment.id in purpose], notices

    def _add_roster(self, term: Term, roster: Roster, purpose: list[str], seen: Collection[str]) -> None:
        key = digest([roster.text, *purpose])
        known = term.records.rosters.get(key)
        new = StoredRoster(name=printable(roster.table.path.name), text=roster.text, assignments=purpose)
        stored = known or new
        if self.column:
            stored.column = _header_of(self.column, roster)
        term.records.rosters.put(key, stored)
        if purpose and any(member.submitted for member in roster):
            _give_times(term, key, seen, is_new=known is None)


def _passed_over(term: Term, given: Collection[str]) -> Iterator[Attention]:
    """Whoever undoes an edit to a student's file, and grades it again, expects that to count."""
    book = term.book
    for student in book.directory.students:
        for assignment, hand_ins in student.by_assignment.items():
            if len(hand_ins) < 2:
                continue
            theirs = [h for h in in_order(hand_ins, book.config) if h.id in given]
            theirs = [hand_in for hand_in in theirs if hand_in.has_work and not hand_in.came_along]
            counted = book.counted(student, assignment)
            if theirs and counted and counted.work not in {hand_in.work for hand_in in theirs}:
                text = f"This download's hand-in is not the one that counts. {TO_COUNT_IT}"
                row = row_for(student.id, assignment, "hand-in", theirs[-1].id)
                yield Attention(text, student.id, assignment, row=row)


def _header_of(column: str, roster: Roster) -> str:
    platform = PLATFORMS.get(roster.kind)
    if not platform or platform.exports_one_assignment:
        raise UsageError(_NEEDS_A_GRADEBOOK)
    return named_column(platform.columns(roster.table), column, roster.table).header


def _purpose(roster: Roster, term: Term, scope: list[str]) -> list[str]:
    """A worksheet is for the assignments whose hand-ins carry its numbers. Any other is for `scope`."""
    platform = PLATFORMS.get(roster.kind)
    if not (platform and platform.exports_one_assignment):
        return scope
    numbers = {member.ids.get(roster.kind) for member in roster}
    hand_ins = term.records.hand_ins.all().values()
    counts = Counter(h.assignment for h in hand_ins if h.people[0].ids.get(roster.kind, "") in numbers)
    most = max(counts.values(), default=1)
    fitting = [assignment.id for assignment in term.config.assignments if 2 * counts[assignment.id] >= most]
    return [id for id in scope if id in fitting] or fitting or scope


def _give_times(term: Term, key: str, seen: Collection[str], *, is_new: bool) -> None:
    """A worksheet says when each student last handed in, which their download does not.

    `seen` are the hand-ins of this run. A worksheet that is not new says nothing of any others.
    """
    config, hand_ins, rosters = term.config, term.records.hand_ins.all().values(), given_rosters(term.records)
    given = next(each for each in rosters if each.key == key)
    # The other weeks' worksheets number the students otherwise, so they would only slow the matching.
    kind, assignments = given.roster.kind, set(given.assignments)
    rosters = [each for each in rosters if each.roster.kind != kind or assignments & set(each.assignments)]
    number = [each.key for each in rosters].index(key)
    downloads = {hand_in.download for hand_in in hand_ins if hand_in.assignment in given.assignments}
    owners = Owners(rosters, [hand_in for hand_in in hand_ins if hand_in.download in downloads])
    times: dict[str, datetime] = {}  # by the id of a hand-in. For a group's, that of its latest member
    for person in owners.identities:
        row = person.rows.get(number)
        time = known_time(row.submitted) if row and person.hand_ins else None
        if time:
            for hand_in in person.hand_ins:
                times[hand_in.id] = max(time, times.get(hand_in.id, time))
    for person in owners.identities:
        for id in given.assignments:
            theirs = [h for h in person.hand_ins if h.assignment == id and h.id in times and not h.came_along]
            if not theirs:
                continue
            last, time = theirs[-1], times[theirs[-1].id]
            again = _handed_in_again(theirs, seen, time, config)
            if again:
                term.records.hand_ins.put(again.id, again)
            if again or last.submitted or not (is_new or last.id in seen):
                continue
            for hand_in in person.hand_ins:
                if (hand_in.owner, hand_in.download, hand_in.submitted) == (last.owner, last.download, None):
                    term.records.hand_ins.put(hand_in.id, replace(hand_in, submitted=time))


def _handed_in_again(
    theirs: Sequence[HandIn], seen: Collection[str], time: datetime, config: CourseConfig
) -> HandIn | None:
    """A new hand-in, if the download has their earlier files and the worksheet a time after all of theirs."""
    given = [hand_in for hand_in in theirs if hand_in.id in seen]
    latest = in_order(theirs, config)[-1]
    if not given or latest in given or not latest.submitted:
        return None
    if local(time, config) <= local(latest.submitted, config):
        return None
    return replace(given[-1], id=new_id(given[-1].id, str(time)), submitted=time)
