"""The search for a mend: the likeliest edits first, and more edits on top of those that mend some cases."""

import contextlib
import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from grader.grading.mends import Mend
from grader.grading.runs import TaskRun
from grader.mending.child.requests import AS_HANDED_IN, CUT_OFF, Proposals, Ran, Rewrite
from grader.mending.client import MAX_EDITS, EditorClient, Spent, is_precise
from grader.mending.proof import prove
from grader.sandbox.runner import Runner

# About a second, which a search that finds nothing spends in full. On blind mistakes, two fifths less lost
# about one line in twenty.
STEPS = 1_500_000
_SHARE_FOR_MORE_EDITS = 0.4  # once it is spent, only single edits are tried, which win most lines
CASES_FOR_EACH_EDIT = 8  # with fewer, an edit may fit by chance, so only the likeliest are believed
_LIKELY = 2.5  # the most that one of those may cost
_SAMPLE = 8  # failing cases, and as many passing ones, on which progress is measured
_WATCHED = 3  # of each, to rank the lines
_MEASURED = 6  # failing cases whose cost in steps is measured, to try edits on the cheapest
_BATCH = 24  # edits in one request: more would waste runs once an early one works
_MAX_PROOFS = 3  # each costs a process, and one that fails tells a little about the hidden cases
_STEPS_BEFORE_PROOF = 15_000  # past this, the other cases are left to the fresh process, which is faster


@dataclass
class Base:
    """A version on which further edits are tried."""

    version: int
    edits: int
    handicap: float  # added to the cost of its edits, to rank them among those of other bases
    failing: list[int]  # of the sample, the cheapest first
    passing: list[int]


def find_mend(runner: Runner, run: TaskRun, after: Sequence[Mend] = (), steps: int = STEPS) -> Mend | None:
    """`runner` has the files as they were handed in, and `after` any mends of other tasks to build on."""
    applied = [rewrite for mend in after for rewrite in mend.rewrites]
    with runner.for_feedback() as apart, contextlib.suppress(Spent):
        return Search(EditorClient(apart, run, steps), applied).find()
    return None


class Search:
    def __init__(self, editor: EditorClient, applied: list[Rewrite]) -> None:
        self.editor, self.applied, self.run = editor, applied, editor.run
        self.queue: list[tuple[float, int, bool, Callable[[], Mend | None]]] = []
        self.order = itertools.count()
        self.case_order: list[int] = []  # every public case, those that last refuted an edit first
        self.seen: Counter[tuple[object, ...]] = Counter()
        self.proofs = 0
        self.reserve = (1 - _SHARE_FOR_MORE_EDITS) * editor.steps_left
        self.cases = max(len(editor.cases), sum(len(check.check.cases) for check in self.run.checks))
        self.is_telling = self.cases >= CASES_FOR_EACH_EDIT or any(
            is_precise(case.check, case.stored, 0.001) for case in editor.cases if case.was_right is False
        )

    def find(self) -> Mend | None:
        editor = self.editor
        failing, passing = (
            list(itertools.islice(_spread(editor, right), _SAMPLE)) for right in (False, True)
        )
        if not failing:
            return None
        editor.open(self.applied)
        failing = _cheapest_first(editor, failing)
        if not failing:
            return None
        mixed = [
            case for pair in itertools.zip_longest(passing, failing) for case in pair if case is not None
        ]
        self.case_order = list(dict.fromkeys([*mixed, *_spread(editor, False), *range(len(editor.cases))]))
        self.expand(Base(AS_HANDED_IN, 0, 0, failing, passing))
        while self.queue:
            *_, is_single, work = heapq.heappop(self.queue)
            if (is_single or editor.steps_left > self.reserve) and (mend := work()):
                return mend
        return None

    def later(self, priority: float, work: Callable[[], Mend | None], *, is_single: bool = False) -> None:
        heapq.heappush(self.queue, (priority, next(self.order), is_single, work))

    def expand(self, base: Base) -> None:
        proposals = self.editor.propose(base.version, base.failing[:_WATCHED], base.passing[: _WATCHED - 1])
        self.schedule(base, proposals, 0)

    def schedule(self, base: Base, proposals: Proposals, start: int) -> None:
        cost = proposals.costs[start] if start < len(proposals.costs) else None
        if cost is not None and (self.is_telling or cost <= _LIKELY):
            work = partial(self.try_batch, base, proposals, start)
            self.later(base.handicap + cost, work, is_single=not base.edits)

    def try_batch(self, base: Base, proposals: Proposals, start: int) -> Mend | None:
        editor, case = self.editor, base.failing[0]
        (before,) = editor.runs([(base.version, case)])
        count = min(_BATCH, 8 + start, len(proposals.costs) - start)
        runs = editor.some_runs([(proposals.first + start + at, case) for at in range(count)])
        self.schedule(base, proposals, start + len(runs))
        may_go_on = base.edits + 1 < min(MAX_EDITS, self.cases // CASES_FOR_EACH_EDIT)
        for at, ran in enumerate(runs, start):
            version, cost = proposals.first + at, proposals.costs[at]
            is_right = editor.is_right(case, ran)
            if is_right and self.passes_public_cases(version) and (mend := self.prove(version)):
                return mend
            if may_go_on and (is_right or _gets_further(before, ran)):
                handicap = base.handicap + 0.5 * cost + (0 if is_right else 0.3)
                self.later(handicap + 1.5, partial(self.weigh, base, version, handicap))
        return None

    def passes_public_cases(self, version: int) -> bool:
        editor, steps_before, case_order, start = (
            self.editor,
            self.editor.steps_left,
            list(self.case_order),
            0,
        )
        while start < len(case_order) and (
            start < 3 or steps_before - editor.steps_left < _STEPS_BEFORE_PROOF
        ):
            cases = case_order[start : start + 1 + min(start, 8)]
            runs = editor.some_runs([(version, case) for case in cases])
            for case, ran in zip(cases, runs, strict=False):
                if ran.fault == CUT_OFF and start >= 3 and editor.may_be_long(case):
                    self.case_order.remove(case)  # it is left to the fresh process
                elif not editor.is_right(case, ran):
                    self.put_first(case)
                    return False
            start += len(runs)
        return True

    def put_first(self, case: int) -> None:
        self.case_order = [case, *(other for other in self.case_order if other != case)]

    def weigh(self, base: Base, version: int, handicap: float) -> None:
        """Take up an edit that mends some cases and breaks few, unless one that does the same was."""
        editor = self.editor

        def wrong(cases: list[int]) -> list[int]:
            runs = editor.runs([(version, case) for case in cases])
            return [case for case, ran in zip(cases, runs, strict=True) if not editor.is_right(case, ran)]

        if len(wrong(base.passing[:2])) == 2:  # a quick look, which saves running the rest
            return
        broken = wrong(base.passing)
        if 3 * len(broken) > len(base.passing):
            return
        failing = wrong(base.failing) + broken or wrong(self.case_order[:_SAMPLE])
        behaviour = tuple(
            (case, editor.known[version, case].fault, editor.known[version, case].answer) for case in failing
        )
        self.seen[behaviour] += 1
        if not failing or self.seen[behaviour] > 1:
            return
        mended = [case for case in base.failing if case not in failing]
        handicap += 1 - len(mended) / len(base.failing) + 0.5 * len(broken)
        following = Base(
            version,
            base.edits + 1,
            handicap,
            failing,
            [case for case in base.passing + mended if case not in broken],
        )
        self.later(handicap + 1.5, partial(self.expand, following))

    def prove(self, version: int) -> Mend | None:
        self.proofs += 1
        if self.proofs > _MAX_PROOFS:
            raise Spent
        mend, refuting = prove(self.editor.runner, self.run, self.applied, self.editor.rewrites(version))
        for number in [number for number, case in enumerate(self.editor.cases) if case.stored in refuting][
            :2
        ]:
            self.put_first(number)
        return mend


def _gets_further(before: Ran, after: Ran) -> bool:
    """Past an exception or a change to the arguments, if not yet to the right answer."""
    if before.changed:
        return not after.changed and after.answer == before.answer
    if not before.fault or after.fault == CUT_OFF:
        return False
    return not after.fault or (after.fault != before.fault and after.reached >= before.reached)


def _spread(editor: EditorClient, was_right: bool) -> Iterator[int]:
    """Small cases first, and one from each check before a second from any."""
    by_check: dict[str, list[int]] = {}
    for number, case in sorted(enumerate(editor.cases), key=lambda pair: len(pair[1].stored.arguments)):
        if case.was_right is was_right:
            by_check.setdefault(case.check.id, []).append(number)
    return (n for turn in itertools.zip_longest(*by_check.values()) for n in turn if n is not None)


def _cheapest_first(editor: EditorClient, failing: list[int]) -> list[int]:
    """Without those that are far dearer than the rest, or that fail only after other cases."""
    runs = {case: editor.measure(case) for case in failing[:_MEASURED]}
    if all(ran.fault == CUT_OFF for ran in runs.values()) and not editor.run.timed_out:
        runs = {failing[0]: editor.measure(failing[0], patiently=True)}
    # One that ends in an exception may have had far to go.
    costs = {
        case: ran.steps + 10 * len(editor.cases[case].stored.arguments) * bool(ran.fault)
        for case, ran in runs.items()
        if not editor.is_right(case, ran)
    }
    cheap = [case for case in costs if costs[case] <= 3000 + 5 * min(costs.values())]
    return sorted(cheap, key=costs.__getitem__) + failing[_MEASURED:] if cheap else []
