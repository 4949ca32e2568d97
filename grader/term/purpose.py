"""Which assignments a download is for. Students often hand in other weeks' files with this week's."""

import math
from collections.abc import Iterable, Sequence

from grader.term.facts import HandIn


class Arrivals:
    """The number of the download that first brought each assignment, and each program for it."""

    def __init__(self, held: Iterable[HandIn]) -> None:
        self._assignments: dict[str, float] = {}
        self._programs: dict[tuple[str, str], float] = {}
        for hand_in in sorted((h for h in held if h.has_work), key=_number):
            self._programs.setdefault((hand_in.assignment, hand_in.code), _number(hand_in))
            if not hand_in.came_along:
                self._assignments.setdefault(hand_in.assignment, _number(hand_in))

    def is_new(self, draft: HandIn) -> bool:
        return draft.has_work and (draft.assignment, draft.code) not in self._programs

    def without_earlier_weeks(self, assignments: Sequence[str], drafts: Sequence[HandIn]) -> list[str]:
        """Leaves out one whose programs were mostly here before the newest of the assignments began."""
        newest = max((self._assignments.get(id, math.inf) for id in assignments), default=0)

        def is_earlier(id: str) -> bool:
            firsts = [
                self._programs.get((id, d.code), math.inf)
                for d in drafts
                if d.assignment == id and d.has_work
            ]
            return self._assignments.get(id, math.inf) < newest and 2 * sum(
                n < newest for n in firsts
            ) >= len(firsts)

        return [id for id in assignments if not is_earlier(id)]


def _number(hand_in: HandIn) -> int:
    return int(hand_in.download or 0)
