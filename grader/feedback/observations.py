"""Saying which cases fail, if a trait tells them from the others more sharply than chance would."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.show import brief
from grader.feedback.traits import EDGE, traits_of
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import LoadedCheck, Verdict, read_answer
from grader.sandbox.messages import Outcome

CHANCE = 0.02  # that some trait would fit as well if the failing cases were picked at random
_EDGE_CHANCE = 0.05  # for a trait that is always worth a look: an author's, or an empty input
_MAX_CASE_BYTES = 20_000
_MAX_VETOES = 3  # so that what is said tells next to nothing of the hidden cases
_NONE = wire.encode(None)

CaseSet = frozenset[tuple[LoadedCheck, int]]  # each by its check and its position there
Failing = Callable[[Outcome, Verdict], bool]


class Observation(NamedTuple):
    how: str  # "exactly when", "whenever" or "only when"
    traits: tuple[str, ...]
    joint: str = "and"

    def fits(self, cases: "Cases") -> bool:
        first = cases.having.get(self.traits[0], frozenset())
        last = cases.having.get(self.traits[-1], frozenset())
        having = first | last if self.joint == "or" else first & last
        if self.how == "whenever":
            return having <= cases.failing
        return cases.failing <= having if self.how == "only when" else cases.failing == having


class Cases:
    """Those of some checks that were judged, with the ones that failed and the ones that have each trait."""

    def __init__(self, checks: list[CheckRun], is_failing: Failing) -> None:
        self.all: CaseSet = frozenset()
        self.failing: CaseSet = frozenset()
        self.having: dict[str, CaseSet] = {}
        self.of_check: dict[LoadedCheck, CaseSet] = {}
        self.authors: set[str] = set()  # the traits that the author named
        for run in checks:
            judged = set()
            for at, (case, outcome, verdict) in enumerate(run.trials()):
                self.authors.update(case.traits)
                if verdict is not Verdict.UNTESTABLE:
                    judged.add((run.check, at))
                if is_failing(outcome, verdict):
                    self.failing |= {(run.check, at)}
            for trait, having in _by_trait(run.check).items():
                self.having[trait] = self.having.get(trait, frozenset()) | (having & judged)
            self.of_check[run.check] = frozenset(judged)
            self.all |= judged
        # The checks in which some cases fail and some pass, and all of their cases.
        self.split = [part for part in self.of_check.values() if _splits(self.failing, part)]
        self.in_split_checks: CaseSet = frozenset().union(*self.split)


def _splits(some: CaseSet, whole: CaseSet) -> bool:
    """Whether they include some of the whole, and not all of it."""
    return 0 < len(some & whole) < len(whole)


def observe(run: TaskRun) -> list[str]:
    """One sentence for all the failures, or else one for each of the two commonest ways of failing."""
    if run.mend:  # a trait may fit by coincidence, and would draw the eye from the proven line
        return []
    found = _one_answer(run) or _sentence(run, "fails", _fails, is_exact=True)
    if found:
        return [found]
    ways = Counter(
        _way(outcome)
        for check in _checks(run, hidden=False)
        for _, outcome, verdict in check.trials()
        if verdict is Verdict.WRONG
    )
    sentences = []
    if len(ways) > 1:
        for way, _ in ways.most_common(2):
            sentences.append(_sentence(run, way, functools.partial(_fails_so, way), is_exact=True))
    if not any(sentences):
        sentences = [_sentence(run, "fails", _fails, is_exact=False)]
    return list(filter(None, sentences))


def _one_answer(run: TaskRun) -> str | None:
    checks = _checks(run, hidden=False)
    answers = {outcome.answer for check in checks for outcome in check.outcomes}
    is_complete = all(len(check.outcomes) == len(check.check.cases) for check in checks)
    if len(answers) > 1 or answers & {b"", _NONE} or not is_complete:
        return None
    right_answers = {case.answer for check in checks for case in check.check.cases}
    if len(right_answers) < 2 or any(check.check.probe for check in checks):
        return None
    return f"On the public cases, it always returns `{brief(read_answer(answers.pop()))}`."


def _fails(_: Outcome, verdict: Verdict) -> bool:
    return verdict is Verdict.WRONG


def _way(outcome: Outcome) -> str:
    if outcome.fault:
        return f"raises {outcome.fault.type}" if outcome.fault.kind == "exception" else "does not finish"
    return "returns `None`" if outcome.answer == _NONE else "gives a wrong answer"


def _fails_so(way: str, outcome: Outcome, verdict: Verdict) -> bool:
    return verdict is Verdict.WRONG and _way(outcome) == way


def _checks(run: TaskRun, *, hidden: bool) -> list[CheckRun]:
    return [check for check in run.part(hidden=hidden) if not (check.check.is_law or check.check.test)]


def _sentence(run: TaskRun, verb: str, is_failing: Failing, *, is_exact: bool) -> str | None:
    public = Cases(_checks(run, hidden=False), is_failing)
    if not _splits(public.failing, public.all):
        return None
    hidden = Cases([check for check in _checks(run, hidden=True) if check.check.is_half], is_failing)
    rounds = 2 if hidden.split else 1  # to fit the hidden half too is about as unlikely again
    claims = _exact_claims(public, rounds) if is_exact else _loose_claims(public, rounds)
    for claim in itertools.islice(claims, _MAX_VETOES):
        if claim.fits(hidden):
            return f"On the public cases, it {verb} {claim.how} {f' {claim.joint} '.join(claim.traits)}."
    return None


def _telling(cases: Cases) -> dict[CaseSet, str]:
    """A trait for each way of splitting the cases, the author's first.

    The cases of one check are alike in many ways, so a trait of ours must tell apart cases within a check.
    Only the author's may tell whole checks apart.
    """
    traits: dict[CaseSet, str] = {}
    ranked = sorted(cases.having, key=lambda trait: (trait not in cases.authors, not EDGE.fullmatch(trait)))
    for trait in ranked:
        having = cases.having[trait]
        splits_a_check = any(_splits(having, part) for part in cases.split)
        if _splits(having, cases.all) and (trait in cases.authors or splits_a_check):
            traits.setdefault(having, trait)
    return traits


def _evidence_for(trait: str, cases: Cases) -> CaseSet:
    """Cases with a probe that never fails are no evidence."""
    if trait not in cases.authors:
        return cases.in_split_checks
    probes = {check.probe for check, _ in cases.failing}
    return frozenset((check, at) for check, at in cases.all if check.probe in probes)


def _exact_claims(cases: Cases, rounds: int) -> Iterator[Observation]:
    traits, failing = _telling(cases), cases.failing

    def chance(among: CaseSet) -> float:
        return float(1 / math.comb(len(among), len(failing & among)) ** rounds)

    trait = traits.get(failing)
    if trait:
        is_expected = trait in cases.authors or EDGE.fullmatch(trait)
        most = _EDGE_CHANCE if is_expected else CHANCE / len(traits)
        if chance(_evidence_for(trait, cases)) <= most:
            yield Observation("exactly when", (trait,))
    if chance(cases.in_split_checks) * len(traits) ** 2 <= CHANCE:
        for one, other in itertools.combinations([having for having in traits if having < failing], 2):
            if one | other == failing:
                yield Observation("exactly when", (traits[one], traits[other]), "or")
        for one, other in itertools.combinations([having for having in traits if having > failing], 2):
            if one & other == failing:
                yield Observation("exactly when", (traits[one], traits[other]), "and")


def _loose_claims(cases: Cases, rounds: int) -> Iterator[Observation]:
    """The least likely to be chance first."""
    traits, found = _telling(cases), []
    for having, trait in traits.items():
        among = _evidence_for(trait, cases)
        count, failures, bearers = len(among), len(among & cases.failing), len(among & having)
        if cases.failing <= having:
            found.append((math.comb(bearers, failures) / math.comb(count, failures), "only when", trait))
        elif having <= cases.failing:
            found.append((math.comb(failures, bearers) / math.comb(count, bearers), "whenever", trait))
    for chance, how, trait in sorted(found):
        if chance**rounds * (1 if trait in cases.authors else len(traits)) <= CHANCE / 2:
            yield Observation(how, (trait,))


@functools.lru_cache(maxsize=1024)
def _by_trait(check: LoadedCheck) -> dict[str, CaseSet]:
    """A case that is too large to look into leaves the whole check with the author's traits alone."""
    is_small = all(len(case.arguments) <= _MAX_CASE_BYTES for case in check.cases)
    found: dict[str, CaseSet] = {}
    for at, case in enumerate(check.cases):
        for trait in (*case.traits, *(_derived(case) if is_small else ())):
            found[trait] = found.get(trait, frozenset()) | {(check, at)}
    return found


def _derived(case: StoredCase) -> Iterator[str]:
    return traits_of(wire.decode_case(case.arguments), wire.decode_answer(case.answer) if case.answer else {})
