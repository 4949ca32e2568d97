"""One identity for each person, from all the rosters of a term."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.lms.entry import Person
from grader.lms.platforms import PLATFORMS
from grader.lms.roster import Member, Roster, comparable, name_keys
from grader.term.facts import HandIn

# Kinds of id that hold for one assignment only.
_PER_ASSIGNMENT_IDS = {name for name, platform in PLATFORMS.items() if platform.exports_one_assignment}


@dataclass(frozen=True)
class GivenRoster:
    roster: Roster
    assignments: list[str]
    column: str | None


@dataclass(eq=False)
class Identity:
    name: str | None
    ids: dict[str, str]
    rows: dict[int, Member] = field(default_factory=dict)  # by the number of the roster, the latest first
    rows_for: dict[str, list[Member]] = field(default_factory=dict)  # the same, by assignment
    sections: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    hand_ins: list[HandIn] = field(default_factory=list)
    handles: list[str] = field(default_factory=list)  # all that a stored decision may call them

    @property
    def handle(self) -> str:
        """What is likeliest to outlast a new roster: an id, else their work, else their name."""
        return min(self.handles, key=lambda handle: (handle.startswith("name:"), handle.startswith("work:")))

    def add_row(self, number: int, row: Member, assignments: Sequence[str]) -> None:
        """The latest roster comes first."""
        self.rows[number] = row
        for assignment in assignments:
            self.rows_for.setdefault(assignment, []).append(row)
        self.sections = self.sections or row.sections
        self.groups = self.groups or row.groups
        self.folders = self.folders or row.folders

    def as_member(self, line: int, assignment: str) -> Member:
        """As the rosters know them for one assignment."""
        own = self.rows_for.get(assignment, [])
        ids = dict(self.ids)
        for row in reversed(own):
            for kind in _PER_ASSIGNMENT_IDS.intersection(row.ids):
                ids[kind] = row.ids[kind]
        return Member(
            name=self.name,
            ids=ids,
            line=line,
            groups=next((row.groups for row in own if row.groups), self.groups),
            folders=next((row.folders for row in own if row.folders), self.folders),
            pseudonym=own[0].pseudonym if own else "",
        )


def lasting_ids(person: Person) -> dict[str, str]:
    return {kind: id for kind, id in person.ids.items() if kind not in _PER_ASSIGNMENT_IDS}


def id_handles(ids: dict[str, str]) -> list[str]:
    return [f"{kind}:{comparable(id)}" for kind, id in ids.items()]


def merge_rosters(rosters: Sequence[GivenRoster]) -> list[Identity]:
    """Nobody is dropped. Where two rosters differ on a person, the later is right."""
    identities: list[Identity] = []
    by_handle: dict[str, Identity] = {}
    by_name: dict[str, list[Identity]] = defaultdict(list)
    for number, given in reversed(list(enumerate(rosters))):
        names = Counter(map(_name_key, given.roster))
        for row in given.roster:
            ids, name = lasting_ids(row), _name_key(row)
            passing = {
                f"{kind} {a}": id for kind, id in row.ids.items() - ids.items() for a in given.assignments
            }
            handles = id_handles(ids | passing)
            known = (by_handle[handle] for handle in handles if handle in by_handle)
            identity = next((each for each in known if number not in each.rows), None)
            namesakes = [each for each in by_name[name] if number not in each.rows] if name else []
            if (
                not identity
                and len(namesakes) == names[name] == 1
                and not namesakes[0].ids.keys() & ids.keys()
            ):
                identity = namesakes[0]
            if not identity and not row.ids and len(namesakes) >= names[name]:
                continue  # a later roster has these namesakes, and there is no telling which this is
            if not identity:
                identity = Identity(None, {})
                identities.append(identity)
            if name and not identity.name:
                identity.name = row.name
                by_name[name].append(identity)
            if name:
                handles.append(f"name:{name}:{row.line}" if names[name] > 1 else f"name:{name}")
            identity.ids = ids | identity.ids
            identity.add_row(number, row, given.assignments)
            for handle in handles:
                if handle not in by_handle:
                    by_handle[handle] = identity
                    identity.handles.append(handle)
            identity.handles = identity.handles or [f"name:{name}:{number}:{row.line}"]
    return identities


def _name_key(person: Person) -> str:
    return min(name_keys(person.name), default="")
