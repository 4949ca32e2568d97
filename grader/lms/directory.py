"""Finding the student whom the instructor named by hand."""

import difflib
from collections import defaultdict

from grader.intake.inventory import listed
from grader.lms.entry import Download, Person
from grader.lms.matching import Matching, id_keys, name_keys
from grader.lms.roster import Member, comparable


class Directory:
    """Everyone in the download or on the roster, by student id, by any other id and by name."""

    def __init__(self, download: Download, matching: Matching) -> None:
        self.people: dict[str, list[Person]] = {}
        self.missing: dict[str, Member] = {}
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for entry in download.entries:
            members = matching.members[entry.student]
            complete = len(members) >= len(entry.people)
            self.people[entry.student] = [*members] if complete else entry.people
            self._add(entry.student, [Person(entry.student), *entry.people, *members])
        for member in matching.missing:
            student = next(iter(member.ids.values()), member.name or "")
            if student in self.people:
                student += f" (roster line {member.line})"
            self.people[student], self.missing[student] = [member], member
            self._add(student, [member])

    def _add(self, student: str, people: list[Person]) -> None:
        self._by_id[comparable(student)].add(student)
        for person in people:
            for key in id_keys(person):
                self._by_id[key].add(student)
            for key in name_keys(person.name):
                self._by_name[key].add(student)

    def identify(self, text: str) -> str:
        if text in self.people:
            return text
        by_name = (self._by_name.get(key, set()) for key in name_keys(text))
        found = sorted(self._by_id.get(comparable(text)) or set().union(*by_name))
        if not found:
            close = difflib.get_close_matches(text, [*self.people, *self._by_id], n=1)
            cure = f"Did you mean {close[0]!r}?" if close else "Use the student column of grades.csv."
            raise ValueError(f"{text!r} is neither in the download nor on a roster. {cure}")
        if len(found) > 1:
            raise ValueError(f"{text!r} could be any of {listed(found)}. Write one of these.")
        if len(self.people[found[0]]) > 1 and comparable(text) != comparable(found[0]):
            raise ValueError(f"{text!r} is in a group, which has one grade and report. Write {found[0]!r}.")
        return found[0]
