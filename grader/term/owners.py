"""Whose each hand-in is: a member of a roster, or somebody known only from the downloads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from grader.lms.entry import Person
from grader.lms.roster import name_keys
from grader.report.summary import Urgency
from grader.term.facts import HandIn
from grader.term.identities import GivenRoster, Identity, id_handles, lasting_ids, merge_rosters
from grader.term.matching import Matching, RosterMatch

_SAY_WHOSE = 'Add a column "folder" to the roster, and write {} in the right row.'
_BY_NAME = 'Matched to the roster by name alone. If that is wrong, give the roster a "folder" column.'
_MISNAMED = 'The files are not named after this student. For a group, give the roster a "group" column.'
_STRANGER = (
    'Not on the roster, so no grade is uploaded. Add them, or put their id here in its "folder" column.'
)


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
            unmatched += self._match(Matching(members), theirs)
        self._add_strangers(unmatched)

    def _match(self, matching: Matching, hand_ins: list[HandIn]) -> list[tuple[HandIn, Person, str]]:
        found = []
        for hand_in in hand_ins:
            stated = matching.stated(hand_in.owner)
            if stated:
                found += [(hand_in, person, RosterMatch(stated)) for person in hand_in.people[:1]]
            else:
                for person in hand_in.people:
                    found.append((hand_in, person, matching.find(person, hand_in.owner, hand_in.layout)))
        claims = defaultdict(set)
        for hand_in, _, match in found:
            for member in match.members:
                claims[member.line, hand_in.download].add(hand_in.owner)
        unmatched = []
        for hand_in, person, match in found:
            owner, problem = hand_in.owner, ""
            contested = [m for m in match.members if len(claims[m.line, hand_in.download]) > 1]
            contested = [member for member in contested if owner not in member.folders]
            if contested:
                problem = "One row of the roster fits more than one submission, so this is not uploaded. "
            elif match.candidates:
                problem = "This fits several students on the roster, so no grade is uploaded. "
            rivals = [self._enrolled[member.line] for member in contested or match.candidates]
            for rival in rivals:
                self.unsettled.setdefault((rival, hand_in.assignment), (set(), rivals))[0].add(owner)
            if problem:
                unmatched.append((hand_in, person, problem + _SAY_WHOSE.format(f"`{owner}`")))
            elif not match.members:
                unmatched.append((hand_in, person, ""))
            for member in match.members:
                if member in contested:
                    continue
                identity = self._enrolled[member.line]
                self._give(identity, hand_in, person, is_alone=len(match.members) == len(hand_in.people) == 1)
                if match.is_by_name:
                    self.doubts.append((identity, hand_in.assignment, _BY_NAME, "note"))
                if match.is_misnamed:
                    self.doubts.append((identity, hand_in.assignment, _MISNAMED, "act"))
        return unmatched

    def _add_strangers(self, unmatched: list[tuple[HandIn, Person, str]]) -> None:
        # Moodle numbers students anew for each assignment, so a name that nobody shares has to do.
        uses = Counter(
            (a, key) for a, key, _ in {(h.assignment, _nickname(h, p), h.owner) for h, p, _ in unmatched}
        )
        shared = {key for (_, key), count in uses.items() if count > 1}
        for hand_in, person, problem in unmatched:
            ids, is_alone = lasting_ids(person), len(hand_in.people) == 1
            key = _nickname(hand_in, person)
            nickname = [] if ids or key in shared else [f"nickname:{key}"]
            handles = list(id_handles(ids))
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
        if not identity.name:
            identity.name = person.name if is_alone and not identity.rows else None
        handles = id_handles(lasting_ids(person)) if is_alone or not identity.rows else []
        if is_alone:
            self._known[f"owner:{hand_in.owner}"] = identity
        if is_alone or not (identity.handles or handles):
            work = f"work:{hand_in.assignment}/{hand_in.owner}"
            handles.append(work if is_alone else f"{work}/{person.name}")
        for handle in handles:
            is_theirs = self._known.setdefault(handle, identity) is identity
            if (is_theirs or not identity.handles) and handle not in identity.handles:
                identity.handles.append(handle)


def _nickname(hand_in: HandIn, person: Person) -> str:
    return min(name_keys(person.name), default=hand_in.owner.casefold())
