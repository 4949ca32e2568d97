"""The cases of one test function: its parametrisations, or the examples that are drawn for it."""

from collections.abc import Callable
from typing import Any

import pytest

from grader.authoring.judging import Unclear
from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.pytests import properties
from grader.pytests.trial import DISCARDED, PASSED, Attempt, Trial


def stored(item: pytest.Function, code: str, **more: Any) -> StoredCase:
    """`code` is a digest of the test, so that a kit's version follows it."""
    return StoredCase(wire.encode_case({"test": item.nodeid, "code": code, **more}), PASSED, None)


def drawn(
    trial: Trial, item: pytest.Function, code: str, seeds: dict[bool, str]
) -> dict[bool, list[StoredCase]]:
    """By whether they are hidden. Nothing, if the examples cannot be stored or need Hypothesis to run."""
    from hypothesis import strategies

    from grader.course.bank.drawing import Drawing

    parts: dict[bool, list[StoredCase]] = {}
    strategy = strategies.fixed_dictionaries(properties.strategies_of(item))
    written, count = properties.explicit_examples(item), properties.count_of(item)

    def draw(put: Callable[[bytes], Attempt]) -> None:
        def admit(example: bytes) -> StoredCase:
            case = stored(item, code, example=dict(wire.decode_case(example)))
            if put(case.arguments).answer == DISCARDED:
                raise Unclear("`assume` turns it down")
            return case

        drawing = Drawing(strategy, admit)
        explicit = [drawing.usable(wire.encode_case(each)) for each in written]
        share, found = max(count // len(seeds), 1), dict[bool, list[StoredCase]]()
        for hidden, seed in seeds.items():
            cases = [case for case in drawing.part(share, f"{seed}/{item.nodeid}") if case not in explicit]
            cases += [] if found else filter(None, explicit)
            found[hidden] = sorted(cases, key=lambda case: len(case.arguments))
        parts.update({hidden: cases for hidden, cases in found.items() if cases})

    with trial.setting():
        trial.open_item(item.nodeid, draw, trial.send)
    attempts = (each for cases in parts.values() for each in trial.run([case.arguments for case in cases]))
    needs_hypothesis = any(each.detail.startswith("InvalidArgument") for each in attempts)  # as `note` does
    return {} if needs_hypothesis else parts
