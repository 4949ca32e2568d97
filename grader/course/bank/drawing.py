"""Choosing the cases of one drawn check: its simplest, some at its bounds, and ordinary ones."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from hypothesis.errors import Unsatisfiable
from hypothesis.strategies import SearchStrategy

from grader.authoring.judging import Unclear
from grader.course.bank import examples
from grader.course.bank.admission import TOO_FREE
from grader.course.bank.format import StoredCase
from grader.course.bank.reach import gain, reach_of, widest
from grader.data import wire

_MIN_ORDINARY = 8  # a small check gets its simplest case and its bounds on top of its count
_MIN_AT_BOUNDS = 3  # room for the least, the greatest, and one that mixes them
_MAX_IDLE_ROUNDS = 3  # in a row with no new example, after which a strategy is taken to have no more
_MAX_DETERMINED_ROUNDS = 4  # such inputs may nearly all be refused, and that is no error worth a long search
_MAX_TOO_FREE = 100  # cases, each of which takes many runs to refuse


def encoded(example: object) -> bytes:
    if not isinstance(example, Mapping):
        raise TypeError(f"a case is a dict of arguments by name, not {type(example).__name__}")
    return wire.encode_case(example)


class Drawing:
    """No case is given twice, so no hidden case repeats a public one."""

    def __init__(self, strategy: SearchStrategy[Any], admit: Callable[[bytes], StoredCase]) -> None:
        self.strategy, self.admit = strategy, admit
        self.spare: list[bytes] = []  # those of the last part's examples that were not looked at
        self.tried: dict[bytes, StoredCase | None] = {}
        self.taken: set[bytes] = set()
        self.refusals: Counter[str] = Counter()
        self.is_mostly_refused = False  # the strategy has more to give, but too little of it is usable

    def part(self, wanted: int, key: str, among: int = 0) -> list[StoredCase]:
        """Fewer if the strategy has no more. The first part has the simplest case and the bounds.

        They are picked from at least `among` examples.
        """
        is_first = not self.taken
        ordinary = self.ordinary(wanted, key, among)
        cases: list[StoredCase] = []
        if is_first:
            most_at_bounds = max(_MIN_AT_BOUNDS, wanted // 3)
            room = wanted - most_at_bounds - 1
            cases += self.simplest(key)
            cases += islice(ordinary, max(room, min(wanted, _MIN_ORDINARY)))
            cases += list(islice(self.at_bounds(cases), most_at_bounds))
        cases += islice(ordinary, max(0, wanted - len(cases)))
        if (is_first and not cases) or (len(cases) < wanted and self.is_mostly_refused):
            reasons = "".join(f"; {count} were refused: {why}" for why, count in self.refusals.most_common(3))
            raise ValueError(
                f"the strategy gave {len(cases)} usable new cases of the {wanted} wanted{reasons}. "
                "Widen it, or lower the check's `count`"
            )
        return cases

    def determined_part(self, wanted: int, key: str, among: int = 0) -> list[StoredCase]:
        """For cases from `inputs`, which have neither a simplest nor bounds, and may all be refused."""
        with contextlib.suppress(Unsatisfiable):
            return list(islice(self.ordinary(wanted // 2, key, among, gives_up=True), wanted))
        return []

    def usable(self, arguments: bytes) -> StoredCase | None:
        if arguments not in self.tried:
            try:
                self.tried[arguments] = self.admit(arguments)
            except Unclear as reason:
                self.tried[arguments] = None
                self.refusals[str(reason)] += 1
        return self.tried[arguments]

    def take(self, arguments: bytes) -> StoredCase | None:
        case = None if arguments in self.taken else self.usable(arguments)
        if case:
            self.taken.add(arguments)
        return case

    def simplest(self, key: str) -> Iterator[StoredCase]:
        """One case, or none if the search finds none that is usable."""
        for example in examples.simplest(self.strategy, lambda each: bool(self.usable(encoded(each))), key):
            if case := self.take(encoded(example)):
                yield case

    def ordinary(self, wanted: int, key: str, among: int, *, gives_up: bool = False) -> Iterator[StoredCase]:
        """With `gives_up`, it stops early if few are usable."""
        rounds = _MAX_DETERMINED_ROUNDS if gives_up else examples.MAX_ROUNDS
        seen: set[bytes] = set()
        idle, self.is_mostly_refused = 0, False
        for drawn in islice(examples.rounds(self.strategy, max(wanted, among // 2), key), rounds):
            before = len(seen)
            self.spare = list(dict.fromkeys(map(encoded, drawn)))
            while self.spare:
                arguments = self.spare.pop(0)
                seen.add(arguments)
                if case := self.take(arguments):
                    yield case
            idle = idle + 1 if len(seen) == before else 0
            is_hopeless = gives_up and not self.taken
            if idle == _MAX_IDLE_ROUNDS or is_hopeless or self.refusals[TOO_FREE] > _MAX_TOO_FREE:
                return
        self.is_mostly_refused = self.refusals.total() > len(self.taken)

    def at_bounds(self, cases: list[StoredCase]) -> Iterator[StoredCase]:
        """First the one that reaches most of the bounds which `cases` do not."""
        so_far = widest(reach_of(wire.decode_case(case.arguments)) for case in cases)
        drawn = map(encoded, examples.at_the_bounds(self.strategy))
        candidates = {arguments: reach_of(wire.decode_case(arguments)) for arguments in drawn}
        while candidates:
            goal = widest([so_far, *candidates.values()])
            best = max(candidates, key=lambda arguments: gain(candidates[arguments], goal, so_far))
            reach = candidates.pop(best)
            if not gain(reach, goal, so_far):
                return
            if case := self.take(best):
                so_far = widest([so_far, reach])
                yield case
