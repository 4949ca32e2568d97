"""Choosing the few cases on which edits are tried first."""

import itertools
from collections.abc import Iterator

from grader.mending.child.requests import CUT_OFF
from grader.mending.workshop_client import Bench

_MEASURED = 6


def spread(bench: Bench, was_right: bool) -> Iterator[int]:
    """Small cases first, and one from each check before a second from any."""
    by_check: dict[str, list[int]] = {}
    for number, case in sorted(enumerate(bench.cases), key=lambda pair: len(pair[1].stored.arguments)):
        if case.was_right is was_right:
            by_check.setdefault(case.check.id, []).append(number)
    return (n for turn in itertools.zip_longest(*by_check.values()) for n in turn if n is not None)


def cheapest_first(bench: Bench, failing: list[int]) -> list[int]:
    """Without those that are far dearer than the rest, or that fail only after other cases."""
    runs = {case: bench.measure(case) for case in failing[:_MEASURED]}
    if all(ran.fault == CUT_OFF for ran in runs.values()) and not bench.run.timed_out:
        runs = {failing[0]: bench.measure(failing[0], patiently=True)}
    # One that ends in an exception may have had far to go.
    costs = {
        case: ran.steps + 10 * len(bench.cases[case].stored.arguments) * bool(ran.fault)
        for case, ran in runs.items()
        if not bench.is_right(case, ran)
    }
    cheap = [case for case in costs if costs[case] <= 3000 + 5 * min(costs.values())]
    return sorted(cheap, key=costs.__getitem__) + failing[_MEASURED:] * bool(cheap)
