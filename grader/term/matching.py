"""Who is who: one identity for each person on the rosters, and whose each hand-in is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import TypeVar

from msgspec import Struct

from grader.intake.names import letters
from grader.lms.entry import Person
from grader.lms.platforms import PLATFORMS
from grader.lms.roster import Member, Roster, comparable, id_keys, name_keys
from grader.report.summary import Urgency
from grader.term.schema import HandIn

Item = TypeVar("Item")
# Kinds of id that hold for one assignment only.
_PER_ASSIGNMENT_IDS = {name for name, platform in PLATFORMS.items() if platform.exports_one_assignment}
_NAMED_BY_ID = ("plain", "git", "blackboard")
_SAY_WHOSE = 'Add a column "folder" to the roster, and write `{}` in the right row.'
_CONTESTED = "One row of the roster fits more than one submission, so this is not uploaded."
_FITS_SEVERAL = "This fits several students on the roster, so no grade is uploaded."
_BY_NAME = 'Matched to the roster by name alone. If that is wrong, give the roster a "folder" column.'
_MISNAMED = 'The files are not named after this student. For a group, give the roster a "group" column.'
_STRANGER = (
    'Not on the roster, so no grade is uploaded. Add them, or put their id here in its "folder" column.'
)


@dataclass(frozen=True)
class GivenRoster:
    key: str  # in the records
    roster: Roster
    assignments: list[str]
    column: str | None


@dataclass(eq=False)
class Identity:
    name: str | None
    ids: dict[str, str]
    rows: dict[int, Member] = field(default_factory=dict)  # by the number of the roster, the latest first
    rows_for: dict[str, list[Member]] = field(default_factory=dict)  # the same, by assignment
    sections: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    folder: str = ""
    hand_ins: list[HandIn] = field(default_factory=list)
    # All that a stored decision may call them, such as "email:bo@example.edu", "work:lab/bo" or "name:boli".
    handles: list[str] = field(default_factory=list)

    @property
    def handle(self) -> str:
        """What is likeliest to outlast a new roster: an id, else their work, else their name."""
        for handle in self.handles:
            if not handle.startswith(("work:", "name:")):
                return handle
        return min(self.handles, key=lambda handle: handle.startswith("name:"))

    def add_row(self, number: int, row: Member, assignments: Sequence[str]) -> None:
        """The latest roster comes first."""
        self.rows[number] = row
        for assignment in assignments:
            self.rows_for.setdefault(assignment, []).append(row)
        self.sections = self.sections or row.sections
        self.groups = self.groups or row.groups
        self.folder = self.folder or row.folder

    def due(self, assignment: str) -> datetime | None:
        """The latest roster that can give a date is right, as an extension may have been taken back."""
        for row in self.rows_for.get(assignment, ()):
            if row.due or not _PER_ASSIGNMENT_IDS.isdisjoint(row.ids):  # a worksheet shows every extension
                return row.due
        return None

    def as_member(self, line: int, assignment: str) -> Member:
        """As the rosters know them for one assignment."""
        member = Member(self.name, dict(self.ids), line, groups=self.groups, folder=self.folder)
        for row in reversed(self.rows_for.get(assignment, ())):
            for kind in _PER_ASSIGNMENT_IDS:
                if kind in row.ids:
                    member.ids[kind] = row.ids[kind]
            member.groups = row.groups or member.groups
            member.folder = row.folder or member.folder
            member.pseudonym = row.pseudonym
        return member


def lasting_ids(person: Person) -> dict[str, str]:
    ids = dict(person.ids)
    for kind in _PER_ASSIGNMENT_IDS:
        ids.pop(kind, None)
    return ids


def id_handles(person: Person) -> list[str]:
    """For the ids that hold for the whole term."""
    return [f"{kind}:{comparable(id)}" for kind, id in person.ids.items() if kind not in _PER_ASSIGNMENT_IDS]


def merge_rosters(rosters: Sequence[GivenRoster]) -> list[Identity]:
    """Nobody is dropped. Where two rosters differ on a person, the later is right."""
    identities: list[Identity] = []
    by_handle: dict[str, Identity] = {}
    by_name: dict[str, list[Identity]] = defaultdict(list)
    for number, given in reversed(list(enumerate(rosters))):
        names = [_name_key(row.name) for row in given.roster]
        uses = Counter(names)
        for row, name in zip(given.roster, names, strict=True):
            ids, handles = lasting_ids(row), _row_handles(row, given.assignments)
            identity = None
            for handle in handles:
                if handle in by_handle and number not in by_handle[handle].rows:
                    identity = by_handle[handle]
                    break
            if not identity:
                namesakes = [each for each in by_name[name] if number not in each.rows] if name else []
                if len(namesakes) == uses[name] == 1 and not namesakes[0].ids.keys() & ids.keys():
                    identity = namesakes[0]
                elif not row.ids and len(namesakes) >= uses[name]:
                    continue  # a later roster has these namesakes, and there is no telling which this is
                else:
                    identity = Identity(None, {})
                    identities.append(identity)
            if name and not identity.name:
                identity.name = row.name
                by_name[name].append(identity)
            if name:
                handles.append(f"name:{name}:{row.line}" if uses[name] > 1 else f"name:{name}")
            identity.ids = ids | identity.ids
            identity.add_row(number, row, given.assignments)
            for handle in handles:
                if handle not in by_handle:
                    by_handle[handle] = identity
                    identity.handles.append(handle)
            identity.handles = identity.handles or [f"name:{name}:{number}:{row.line}"]
    return identities


def _row_handles(row: Member, assignments: Sequence[str]) -> list[str]:
    """Those that last come first."""
    lasting, passing = [], []
    for kind, id in row.ids.items():
        if kind in _PER_ASSIGNMENT_IDS:
            for assignment in assignments:
                passing.append(f"{kind} {assignment}:{comparable(id)}")
        else:
            lasting.append(f"{kind}:{comparable(id)}")
    return lasting + passing


@lru_cache(maxsize=16384)  # each roster of a term has the same names
def _name_key(name: str | None) -> str:
    return min(name_keys(name), default="")


class RosterMatch(Struct, gc=False):
    members: Sequence[Member] = ()  # several for a group
    candidates: Sequence[Member] = ()  # where there is no telling which
    is_by_name: bool = False
    is_misnamed: bool = False  # the id fits and the name does not


class RosterIndex:
    def __init__(self, members: Sequence[Member]) -> None:
        self._by_kind = {(k, comparable(id)): member for member in members for k, id in member.ids.items()}
        self._members = members
        self._by_folder = indexed([m for m in members if m.folder], lambda m: [m.folder])
        self._by_group = indexed([m for m in members if m.groups], lambda m: set(map(letters, m.groups)))

    # These two are slow to make, and a platform's own ids seldom leave anybody to look up in them.
    @cached_property
    def _by_id(self) -> dict[str, list[Member]]:
        return indexed(self._members, id_keys)

    @cached_property
    def _by_name(self) -> dict[str, list[Member]]:
        return indexed(self._members, lambda member: name_keys(member.name))

    def stated(self, owner: str) -> list[Member]:
        """Those whom the roster's `folder` column gives this work."""
        return self._by_folder.get(owner, [])

    def find(self, person: Person, owner: str, layout: str) -> RosterMatch:
        label = person.name or person.ids.get("username") or owner
        found: list[Member] = []
        for kind, id in person.ids.items():
            member = self._by_kind.get((kind, comparable(id)))
            if member and member not in found:
                found.append(member)
        team = self._by_group.get(letters(label), []) if self._by_group else []
        if layout == "moodle" and found and (team or not _may_be(label, found[0])):
            found = []  # the number is a group's, which may equal some participant's
        # A group may bear the name of a student.
        if team and all(m in team and not name_keys(label) & name_keys(m.name) for m in found):
            return RosterMatch(team)
        if not found and layout in _NAMED_BY_ID:
            found = self._by_id.get(comparable(person.ids.get("username", owner)), [])
        is_by_name = not found
        if not found:
            namesakes = _distinct(m for key in sorted(name_keys(label)) for m in self._by_name.get(key, []))
            # Two different ids of one kind are two people, whatever their names.
            found = [member for member in namesakes if not member.ids.keys() & person.ids.keys()]
            found = [member for member in found if not member.folder] or found
        if len(found) != 1:
            return RosterMatch(candidates=found)
        return RosterMatch(found, (), is_by_name, layout == "canvas" and not _may_be(label, found[0]))


def indexed(items: Iterable[Item], keys_of: Callable[[Item], Iterable[str]]) -> dict[str, list[Item]]:
    index = defaultdict(list)
    for item in items:
        for key in keys_of(item):
            index[key].append(item)
    return index


def _may_be(label: str, member: Member) -> bool:
    """A platform may add to a name, and leaves it out when marking is anonymous."""
    if not member.name or label == member.name or letters(label) == letters(member.pseudonym):
        return True
    return any(key in whole for key in name_keys(member.name) for whole in name_keys(label))


def _distinct(members: Iterable[Member]) -> list[Member]:
    return list({member.line: member for member in members}.values())


class Owners:
    def __init__(self, rosters: Sequence[GivenRoster], hand_ins: Iterable[HandIn]) -> None:
        """Each identity gets its hand-ins."""
        self.identities = merge_rosters(rosters)
        self.doubts: list[tuple[Identity, str, str, Urgency]] = []  # with the assignment and the text
        # For a member who may be the owner of work that fits several: all such work, and all who fit it.
        self.unsettled: dict[tuple[Identity, str], tuple[set[str], list[Identity]]] = {}
        self._enrolled = list(self.identities)
        self._known = {handle: identity for identity in self.identities for handle in identity.handles}
        by_assignment = defaultdict(list)
        for hand_in in hand_ins:
            by_assignment[hand_in.assignment].append(hand_in)
        unmatched = []
        for assignment, theirs in by_assignment.items():
            members = [each.as_member(at, assignment) for at, each in enumerate(self._enrolled)]
            unmatched += self._match(RosterIndex(members), theirs)
        self._add_strangers(unmatched)

    def _match(self, index: RosterIndex, hand_ins: list[HandIn]) -> list[tuple[HandIn, Person, str]]:
        found = []
        for hand_in in hand_ins:
            stated = index.stated(hand_in.owner)
            if stated:
                found += [(hand_in, person, RosterMatch(stated)) for person in hand_in.people[:1]]
            else:
                for person in hand_in.people:
                    found.append((hand_in, person, index.find(person, hand_in.owner, hand_in.layout)))
        first_owners: dict[tuple[int, str], str] = {}  # by the member's line and the download
        claimed_twice = set()
        for hand_in, _, match in found:
            for member in match.members:
                if first_owners.setdefault((member.line, hand_in.download), hand_in.owner) != hand_in.owner:
                    claimed_twice.add((member.line, hand_in.download))
        unmatched = []
        for hand_in, person, match in found:
            contested = []
            for member in match.members:
                if (member.line, hand_in.download) in claimed_twice and member.folder != hand_in.owner:
                    contested.append(member)
                    continue
                identity = self._enrolled[member.line]
                self._give(identity, hand_in, person, is_alone=len(match.members) == len(hand_in.people) == 1)
                if match.is_by_name:
                    self.doubts.append((identity, hand_in.assignment, _BY_NAME, "note"))
                if match.is_misnamed:
                    self.doubts.append((identity, hand_in.assignment, _MISNAMED, "act"))
            if contested or match.candidates:
                self._leave_unsettled(hand_in, contested or match.candidates)
                problem = _CONTESTED if contested else _FITS_SEVERAL
                unmatched.append((hand_in, person, f"{problem} {_SAY_WHOSE.format(hand_in.owner)}"))
            elif not match.members:
                unmatched.append((hand_in, person, ""))
        return unmatched

    def _leave_unsettled(self, hand_in: HandIn, members: Sequence[Member]) -> None:
        candidates = [self._enrolled[member.line] for member in members]
        for candidate in candidates:
            owners, _ = self.unsettled.setdefault((candidate, hand_in.assignment), (set(), candidates))
            owners.add(hand_in.owner)

    def _add_strangers(self, unmatched: list[tuple[HandIn, Person, str]]) -> None:
        # Moodle numbers students anew for each assignment, so a name that nobody shares has to do.
        users = defaultdict(set)
        for hand_in, person, _ in unmatched:
            users[hand_in.assignment, _nickname(hand_in, person)].add(hand_in.owner)
        shared = {key for (_, key), owners in users.items() if len(owners) > 1}
        for hand_in, person, problem in unmatched:
            ids, is_alone = lasting_ids(person), len(hand_in.people) == 1
            key = _nickname(hand_in, person)
            nickname = [] if ids or key in shared else [f"nickname:{key}"]
            handles = id_handles(person)
            if is_alone:
                handles.append(f"owner:{hand_in.owner}")
            handles += nickname
            known = (self._known[handle] for handle in handles if handle in self._known)
            identity = next((each for each in known if not (problem and each.rows)), None)
            if identity is None:
                identity = Identity(person.name, ids)
                self.identities.append(identity)
            for handle in nickname:
                self._known[handle] = identity
            self._give(identity, hand_in, person, is_alone=is_alone)
            if self._enrolled and not identity.rows:
                self.doubts.append((identity, hand_in.assignment, problem or _STRANGER, "act"))

    def _give(self, identity: Identity, hand_in: HandIn, person: Person, *, is_alone: bool) -> None:
        identity.hand_ins.append(hand_in)
        if is_alone and not identity.rows:
            identity.name = identity.name or person.name
        handles = id_handles(person) if is_alone or not identity.rows else []
        if is_alone:
            self._known[f"owner:{hand_in.owner}"] = identity
        if is_alone or not (identity.handles or handles):
            work = f"work:{hand_in.assignment}/{hand_in.owner}"
            handles.append(work if is_alone else f"{work}/{person.name}")
        for handle in handles:
            if handle not in self._known or not identity.handles:
                self._known.setdefault(handle, identity)
                identity.handles.append(handle)


def _nickname(hand_in: HandIn, person: Person) -> str:
    return _name_key(person.name) or hand_in.owner.casefold()
