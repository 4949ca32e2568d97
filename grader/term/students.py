"""The students of a term, their ids in the folder, and finding one whom staff named by hand."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from grader.intake.inventory import listed
from grader.lms.entry import Person, file_names
from grader.lms.roster import comparable, id_keys, name_keys
from grader.report.summary import Attention
from grader.term.matching import GivenRoster, Identity, Owners, indexed
from grader.term.schema import HandIn


@dataclass(eq=False)
class Student:
    """A person, or a group whose members have handed in everything together."""

    id: str  # safe as a file name
    people: list[Identity]
    hand_ins: list[HandIn]  # in the order of arrival

    @cached_property
    def by_assignment(self) -> dict[str, list[HandIn]]:
        found: dict[str, list[HandIn]] = {}
        for hand_in in self.hand_ins:
            found.setdefault(hand_in.assignment, []).append(hand_in)
        return found

    @property
    def name(self) -> str | None:
        return ", ".join(person.name for person in self.people if person.name) or None

    @property
    def who(self) -> list[str]:
        return [person.handle for person in self.people]


class Directory:
    def __init__(
        self,
        rosters: Sequence[GivenRoster],
        hand_ins: Sequence[HandIn],
        order: Sequence[str],
        apart: Set[str],
    ) -> None:
        """`order` is that of the course's assignments. Those with a handle in `apart` are in no group."""
        owners = Owners(rosters, hand_ins)
        self.unsettled = owners.unsettled
        arrival = {hand_in.id: at for at, hand_in in enumerate(hand_ins)}
        together: dict[object, list[Identity]] = defaultdict(list)
        for identity in owners.identities:
            if identity.hand_ins and apart.isdisjoint(identity.handles):
                together[frozenset(h.id for h in identity.hand_ins)].append(identity)
            elif identity.hand_ins or not self._is_listed_by_their_work(identity, order):
                together[identity].append(identity)
        students = []
        for people in together.values():
            places = sorted({arrival[hand_in.id] for hand_in in people[0].hand_ins})
            students.append(Student("", people, [hand_ins[at] for at in places]))
        sharers = Counter(hand_in.id for student in students for hand_in in student.hand_ins)
        for student in students:
            own = [(order.index(h.assignment), h.owner) for h in student.hand_ins if sharers[h.id] == 1]
            student.id = min(own)[1] if own else "+".join(sorted(map(_label, student.people)))
        self.students = sorted(students, key=lambda s: (not s.hand_ins, s.id, s.who))
        for student, id in zip(self.students, list(file_names(s.id for s in self.students)), strict=True):
            student.id = id
        self.by_id = {student.id: student for student in self.students}
        self._of = {person: student for student in students for person in student.people}
        self.attention = [
            Attention(text, self._of[person].id, assignment, urgency)
            for person, assignment, text, urgency in owners.doubts
        ]

    @cached_property
    def _by_handle(self) -> dict[str, Student]:
        return {handle: student for person, student in self._of.items() for handle in person.handles}

    def called(self, handles: Iterable[str]) -> list[Student]:
        return list(dict.fromkeys(self._by_handle[h] for h in handles if h in self._by_handle))

    def identify(self, text: str) -> list[Student]:
        """Several only for the name of a group whose members have grades of their own. Raises ValueError."""
        if text in self.by_id:
            return [self.by_id[text]]
        if text in self._by_owner:
            return self._by_owner[text]
        named = (student for key in sorted(name_keys(text)) for student in self._by_name.get(key, []))
        found = list(dict.fromkeys(self._by_any_id.get(comparable(text)) or named))
        if not found:
            close = difflib.get_close_matches(text, [*self.by_id, *self._by_any_id], n=1)
            cure = f"Did you mean {close[0]!r}?" if close else "Use the student column of grades.csv."
            raise ValueError(f"{text!r} is neither in a download nor on a roster. {cure}")
        if len(found) > 1:
            raise ValueError(f"{text!r} could be any of {listed([s.id for s in found])}. Write one of these.")
        return found

    def member_named(self, text: str) -> Identity | None:
        """The one member of a group that this names, unless it is the group's own name."""
        student, *others = self.identify(text)
        own_names = [student.id, *(hand_in.owner for hand_in in student.hand_ins)]
        if others or len(student.people) == 1 or comparable(text) in map(comparable, own_names):
            return None

        def is_named(person: Person) -> bool:
            return comparable(text) in id_keys(person) or bool(name_keys(text) & name_keys(person.name))

        members = [person for person in student.people if any(map(is_named, _known_as(person)))]
        if len(members) != 1:
            raise ValueError(f"{text!r} does not tell which member of {student.id!r} is meant. Use their id.")
        return members[0]

    @cached_property
    def _by_owner(self) -> dict[str, list[Student]]:
        return indexed(self.students, lambda student: {hand_in.owner for hand_in in student.hand_ins})

    @cached_property
    def _by_any_id(self) -> dict[str, list[Student]]:
        return indexed(self.students, lambda s: {key for person in _mentions(s) for key in id_keys(person)})

    @cached_property
    def _by_name(self) -> dict[str, list[Student]]:
        return indexed(self.students, lambda s: {key for p in _mentions(s) for key in name_keys(p.name)})

    def _is_listed_by_their_work(self, identity: Identity, order: Sequence[str]) -> bool:
        """Two namesakes and two submissions are two students, though we cannot say who is who."""
        cases = (self.unsettled[identity, a] for a in order if (identity, a) in self.unsettled)
        return any(
            len(work) >= sum(not candidate.hand_ins for candidate in candidates) for work, candidates in cases
        )


def _mentions(student: Student) -> list[Person]:
    """As the folder, the downloads and the rosters each name them."""
    people = [Person(student.id, {"": student.id})]
    people += [hand_in.people[0] for hand_in in student.hand_ins if len(hand_in.people) == 1]
    return people + [each for person in student.people for each in _known_as(person)]


def _known_as(person: Identity) -> list[Person]:
    return [Person(person.name, person.ids), *person.rows.values()]


def _label(person: Identity) -> str:
    ids = [person.ids[kind] for kind in ("id", "username", "email") if kind in person.ids]
    ids += [id for row in person.rows.values() for id in row.ids.values()]
    return next(iter(ids), person.name or "unknown")
