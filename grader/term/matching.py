"""Which members of the roster a name in a download stands for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from grader.intake.names import letters
from grader.lms.entry import Person
from grader.lms.roster import Member, comparable, id_keys, name_keys

_NAMED_BY_ID = ("plain", "git", "blackboard")


class RosterMatch(Struct):
    members: list[Member] = []  # several for a group
    candidates: list[Member] = []  # where there is no telling which
    is_by_name: bool = False
    is_misnamed: bool = False  # the id fits and the name does not


class Matching:
    def __init__(self, members: Sequence[Member]) -> None:
        self._by_kind = {(k, comparable(id)): member for member in members for k, id in member.ids.items()}
        self._members = members
        self._by_folder = _index(members, lambda member: set(member.folders))
        self._by_group = _index(members, lambda member: set(map(letters, member.groups)))

    # These two are slow to make, and a platform's own ids seldom leave anybody to look up in them.
    @cached_property
    def _by_id(self) -> dict[str, list[Member]]:
        return _index(self._members, id_keys)

    @cached_property
    def _by_name(self) -> dict[str, list[Member]]:
        return _index(self._members, lambda member: name_keys(member.name))

    def stated(self, owner: str) -> list[Member]:
        """Those whom the roster's `folder` column gives this work."""
        return self._by_folder.get(owner, [])

    def find(self, person: Person, owner: str, layout: str) -> RosterMatch:
        label = person.name or person.ids.get("username") or owner
        found = _distinct(
            filter(None, (self._by_kind.get((k, comparable(id))) for k, id in person.ids.items()))
        )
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
            found = [member for member in found if not member.folders] or found
        if len(found) != 1:
            return RosterMatch(candidates=found)
        return RosterMatch(found, [], is_by_name, layout == "canvas" and not _may_be(label, found[0]))


def _index(members: Sequence[Member], keys_of: Callable[[Member], Iterable[str]]) -> dict[str, list[Member]]:
    index = defaultdict(list)
    for member in members:
        for key in keys_of(member):
            index[key].append(member)
    return index


def _may_be(label: str, member: Member) -> bool:
    """A platform may add to a name, and leaves it out when marking is anonymous."""
    if not member.name or label == member.name or letters(label) == letters(member.pseudonym):
        return True
    return any(key in whole for key in name_keys(member.name) for whole in name_keys(label))


def _distinct(members: Iterable[Member]) -> list[Member]:
    return list({member.line: member for member in members}.values())
