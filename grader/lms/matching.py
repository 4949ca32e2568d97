"""Which members of the roster each entry of the download belongs to."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from grader.intake.inventory import listed
from grader.intake.names import letters
from grader.lms.entry import Attention, Download, Entry, Person
from grader.lms.roster import Member, Roster, comparable


def id_keys(person: Person) -> set[str]:
    """The ids under which a person may be named in a folder or by hand."""
    mailbox = person.ids.get("email", "").partition("@")[0]
    return {comparable(id) for id in (*person.ids.values(), mailbox) if id}


def name_keys(name: str | None) -> set[str]:
    """Equal for "Ines Okafor", "Okafor, Inés" and Canvas's "okaforines"."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name or ""))
    words = [letters(word) for word in re.split(r"[\s,_]+", unicodedata.normalize("NFC", bare))]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))} - {""}


class Matching:
    def __init__(self, download: Download, roster: Roster | None) -> None:
        self.attention: list[Attention] = []
        self.members: dict[str, list[Member]] = {entry.student: [] for entry in download.entries}
        self.missing: list[Member] = []
        self.contested: set[int] = set()  # lines of the members who have more than one entry
        if roster:
            self._layout = download.layout
            self._index(roster, download.entries)
            self._match(roster, download.entries)

    def _index(self, roster: Roster, entries: list[Entry]) -> None:
        self._by_kind = {(k, comparable(id)): member for member in roster for k, id in member.ids.items()}
        self._by_id, self._by_name, self._by_group = (defaultdict[str, list[Member]](list) for _ in range(3))
        for member in roster:
            for key in id_keys(member):
                self._by_id[key].append(member)
            for key in name_keys(member.name):
                self._by_name[key].append(member)
            if member.group:
                self._by_group[letters(member.group)].append(member)
        self._guessed: list[str] = []

    def _match(self, roster: Roster, entries: list[Entry]) -> None:
        for entry in entries:
            for person in entry.people:
                self.members[entry.student] += self._find(person, entry.student)
        counts = Counter(member.line for members in self.members.values() for member in members)
        self.missing = [member for member in roster if member.line not in counts]
        self.contested = {line for line, count in counts.items() if count > 1}
        for student, members in self.members.items():
            for member in (member for member in members if member.line in self.contested):
                text = f"Line {member.line} of the roster fits more than one submission, so none is uploaded."
                self.attention.append(Attention(text, student))
        if self._guessed:
            self.attention.append(Attention(f"Matched to the roster by name alone: {listed(self._guessed)}."))

    def _find(self, person: Person, student: str) -> list[Member]:
        label = person.name or person.ids.get("username") or student
        found = _distinct(
            filter(None, (self._by_kind.get((k, comparable(id))) for k, id in person.ids.items()))
        )
        team = self._by_group.get(letters(label), [])
        if self._layout == "moodle" and found and (team or not _may_be(label, found[0])):
            found = []  # the number is a group's, which may equal some participant's
        if team and all(member in team for member in found):
            return team
        if self._layout == "canvas" and found and not _may_be(label, found[0]):
            text = (
                "The files are not named after this student. If they are a group's, enter the others' grades."
            )
            self.attention.append(Attention(text, student))
        if not found and self._layout in ("plain", "git", "blackboard"):
            found = self._by_id.get(comparable(person.ids.get("username", student)), [])
        if not found:
            namesakes = _distinct(m for key in sorted(name_keys(label)) for m in self._by_name.get(key, []))
            # Two different ids of one kind are two people, whatever their names.
            found = [member for member in namesakes if not member.ids.keys() & person.ids.keys()]
            self._guessed += [student] if len(found) == 1 else []
        if len(found) == 1:
            return found
        lines = listed([str(member.line) for member in found])
        problem = f"fits lines {lines} of the roster" if found else "is not on the roster"
        self.attention.append(Attention(f"{label} {problem}, so no grade is uploaded for them.", student))
        return []


def _may_be(label: str, member: Member) -> bool:
    """A platform may add to a name, and leaves it out when marking is anonymous."""
    inside = name_keys(label)
    return not member.name or any(key in whole for key in name_keys(member.name) for whole in inside)


def _distinct(members: Iterable[Member]) -> list[Member]:
    return list({member.line: member for member in members}.values())
