"""The cases of one test function: its parametrisations, or the examples that are drawn for it."""

from typing import Any

import pytest

from grader.authoring.judging import Unclear
from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.pytests import PASSED, private_calls
from grader.pytests.running import OpenTest


def stored(item: pytest.Function, number: int, **more: Any) -> StoredCase:
    return StoredCase(wire.encode_case({"test": item.nodeid, "number": number, **more}), PASSED, None)


def drawn(
    test: OpenTest, item: pytest.Function, number: int, seeds: dict[bool, str]
) -> dict[bool, list[StoredCase]]:
    """By whether they are hidden. Nothing, if the examples cannot be stored or need Hypothesis to run.

    `test` is open beside the solution.
    """
    from hypothesis import strategies
    from hypothesis.errors import InvalidArgument

    from grader.course.bank.drawing import Drawing

    def admit(example: bytes) -> StoredCase:
        case = stored(item, number, example=dict(wire.decode_case(example)))
        error = test.run(case.arguments)
        if isinstance(error, InvalidArgument):  # as `note` raises away from Hypothesis
            raise error
        if test.ending(error).kind == "discarded":
            raise Unclear("`assume` turns it down")
        return case

    drawing = Drawing(strategies.fixed_dictionaries(private_calls.strategies_of(item)), admit)
    share = max(private_calls.count_of(item) // len(seeds), 1)
    parts: dict[bool, list[StoredCase]] = {}
    try:
        explicit = [drawing.usable(wire.encode_case(each)) for each in private_calls.explicit_examples(item)]
        for hidden, seed in seeds.items():
            cases = [case for case in drawing.part(share, f"{seed}/{item.nodeid}") if case not in explicit]
            if not parts:
                cases += filter(None, explicit)
            parts[hidden] = sorted(cases, key=lambda case: len(case.arguments))
    except (InvalidArgument, wire.CannotCarry, ValueError):
        return {}
    return {hidden: cases for hidden, cases in parts.items() if cases}
