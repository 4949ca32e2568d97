"""What a run adds to a term: downloads, a roster and adjustments. All is stored, or on an error nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader.course.location import Course
from grader.errors import UsageError
from grader.files import digest
from grader.intake.tree import printable
from grader.lms.download import read_class
from grader.lms.entry import Download
from grader.lms.platforms import PLATFORMS
from grader.lms.roster import Roster
from grader.lms.table import read_text
from grader.lms.upload import named_column
from grader.report.summary import Attention
from grader.term.adjustments import read_adjustments
from grader.term.decisions import Ruling
from grader.term.doubts import HOW_TO_CHOOSE
from grader.term.facts import StoredRoster
from grader.term.hand_ins import Inbox, templates_of
from grader.term.roster_file import read_roster
from grader.term.term import Term

_SAME_TIME = "The export gives this hand-in the time of an earlier one. If it came later, "
_SAME_TIME += 'give its time in the "submitted" column of the adjustments.'


@dataclass(kw_only=True)
class Inputs:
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
            text = read_text(self.roster) if self.roster else ""
            roster = read_roster(self.roster, text) if self.roster else None
            inbox = Inbox(term.records, term.config, templates_of(self.course))
            purpose, notices = self._add_downloads(term, inbox, roster)
            scope = purpose or [a.id for a in self.course.assignments if self.are_named]
            begun, latest = [a.id for a in term.book.assignments], term.records.settings.latest
            if not (scope or begun):
                raise UsageError(f"{term.folder.root} holds no term yet. Name a download to grade.")
            latest = _purpose(roster, term, scope, latest) if roster and not scope else latest
            self._add_roster(term, inbox, roster, text, scope, latest)
            notices += _passed_over(term, inbox.seen)
            if self.adjustments:
                ruling = Ruling(term.book, scope or (begun if begun == latest else []))
                read_adjustments(self.adjustments, ruling)
                ruling.note_what_is_left_out(printable(self.adjustments.name))
                ruling.store()
                notices += ruling.notices
            with term.records.changing_settings() as settings:
                settings.latest, settings.notices = scope or latest, notices
                # Hidden checks are hidden again when their own assignment is graded without the option.
                revealed = set(settings.revealed) - set(scope)
                settings.revealed = sorted(revealed | set(scope or begun) if self.reveal else revealed)

    def _add_downloads(
        self, term: Term, inbox: Inbox, roster: Roster | None
    ) -> tuple[list[str], list[Attention]]:
        config, downloads = self.course.config, list(self.downloads.items())
        rosters = [given.roster for given in term.book.rosters] + ([roster] if roster else [])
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

    def _add_roster(
        self, term: Term, inbox: Inbox, roster: Roster | None, text: str, scope: list[str], latest: list[str]
    ) -> None:
        stored = term.records.rosters.all()
        if self.roster and roster:
            scope = _purpose(roster, term, scope, latest)
            key = digest([text, *scope])
            is_new, given = key not in stored, stored.get(key)
            given = given or StoredRoster(name=printable(self.roster.name), text=text, assignments=scope)
        elif self.column and term.book.rosters:
            roster, is_new, scope = term.book.rosters[-1].roster, False, scope or latest
            given = replace([*stored.values()][-1], assignments=scope)
            key = digest([given.text, *scope])
        platform = PLATFORMS.get(roster.kind) if roster else None
        if self.column:
            if not (roster and platform and given) or platform.exports_one_assignment:
                raise UsageError(
                    "--column names a column of a gradebook. Give the platform's export as the roster."
                )
            given.column = named_column(platform.columns(roster.table), self.column, roster.table).header
        if roster and given:
            term.records.rosters.put(key, given)
            if any(member.submitted for member in roster):
                _give_times(term, [*term.records.rosters.all()].index(key), None if is_new else inbox.seen)


def _passed_over(term: Term, given: Collection[str]) -> Iterator[Attention]:
    """Whoever undoes an edit to a student's file, and grades it again, expects that to count."""
    book = term.book
    for student in (student for student in book.directory.students if student.hand_ins[1:]):
        for assignment in book.assignments:
            works = {
                h.work
                for h in student.hand_ins
                if h.assignment == assignment.id and h.id in given and h.has_work and not h.came_along
            }
            if works and (counted := book.counted(student, assignment.id)) and counted.work not in works:
                yield Attention(
                    f"This download's hand-in is not the one that counts. {HOW_TO_CHOOSE}",
                    student.id,
                    assignment.id,
                )


def _purpose(roster: Roster, term: Term, scope: list[str], latest: list[str]) -> list[str]:
    """A worksheet is for the assignments whose hand-ins carry its numbers."""
    if roster.kind in PLATFORMS and PLATFORMS[roster.kind].exports_one_assignment:
        numbers = {member.ids.get(roster.kind) for member in roster}
        hand_ins = [hand_in for student in term.book.directory.students for hand_in in student.hand_ins]
        counts = Counter(h.assignment for h in hand_ins if h.people[0].ids.get(roster.kind, "") in numbers)
        fitting = [
            a.id for a in term.book.assignments if 2 * counts[a.id] >= max(counts.values(), default=1) > 0
        ]
        if fitting and not (scope and set(fitting) >= set(scope)):
            return [id for id in fitting if id in scope] or fitting
    return scope or latest


def _give_times(term: Term, number: int, only: Collection[str] | None) -> None:
    """A worksheet says when each student last handed in, which their download does not."""
    book = term.book
    given, timed = book.rosters[number], {}
    for student in book.directory.students:
        times = [
            row.submitted for person in student.people if (row := person.rows.get(number)) and row.submitted
        ]
        theirs = defaultdict(list)
        for hand_in in (hand_in for hand_in in student.hand_ins if not hand_in.came_along):
            theirs[hand_in.assignment].append(hand_in)
        for id in (id for id in given.assignments if times and theirs[id]):
            last, time = theirs[id][-1], max(times)
            if last.submitted or (only is not None and last.id not in only):
                continue
            is_reused = any(hand_in.has_work and hand_in.submitted == time for hand_in in theirs[id])
            for hand_in in student.hand_ins:
                if (hand_in.owner, hand_in.download, hand_in.submitted) == (last.owner, last.download, None):
                    timed[hand_in.id] = replace(
                        hand_in, submitted=time, doubts=hand_in.doubts + [_SAME_TIME] * is_reused
                    )
    for id, hand_in in timed.items():
        term.records.hand_ins.put(id, hand_in)
