"""Whether every right program would answer a drawn case as the solution does."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grader.authoring.checks import Check
from grader.authoring.judging import Unclear, require
from grader.data import wire
from grader.data.patterns import pattern, same_as
from grader.data.plain_types import Plain
from grader.data.values import is_array, is_table, items_of, leaves, with_items
from grader.sandbox.messages import Outcome

Ask = Callable[[bytes], Outcome]  # puts a case to the solution, and notes whether it warns
_NUDGE = 1e-9  # well above what the order of operations changes, and well below any tolerance
_NUDGE_OF_SINGLES = 4e-7  # a few steps of a 32-bit float
_EXACT = 1024  # sums and products of multiples of its inverse are not rounded
_ABSURD = 1e12  # at an edge, what is left of a division by a rounding error


def require_determined(check: Check, ask: Ask, arguments: bytes, outcome: Outcome) -> None:
    """Raises Unclear if the solution, whose outcome this is, fails or warns, or if rounding decides."""
    answer = _answer(outcome)
    sizes = [abs(leaf) for leaf in leaves(answer) if isinstance(leaf, float)]
    if check.only_finite or not check.options.allow_nan:
        require(all(map(math.isfinite, sizes)), "the solution's answer is not finite")
    if check.only_finite or check.judge or check.options.accept:  # they say themselves what is right
        return
    if check.is_edge:
        require(not any(_ABSURD < size < math.inf for size in sizes), "the solution's answer is huge")
    widen, tolerance = check.options.widen, check.options.tolerance
    same = pattern(widen(answer), tolerance) if widen else same_as(answer, tolerance)
    case = dict(wire.decode_case(arguments))
    for direction in (1, -1):
        nudge = _Nudge(direction, moves_round_numbers=check.is_edge)
        nudged = wire.encode_case({key: nudge.applied(value) for key, value in case.items()})
        if nudged != arguments and not same.accepts(_answer(ask(nudged))):
            is_by_chance = not same.accepts(_answer(ask(_spelt_otherwise(arguments))))
            require(is_by_chance, "rounding decides the answer")
            return


def _answer(outcome: Outcome) -> Plain:
    if outcome.fault:
        raise Unclear(f"the solution fails with {outcome.fault.type or outcome.fault.kind}")
    require(not outcome.warned, "the solution warns")
    try:
        return wire.decode_answer(outcome.answer)
    except wire.Malformed:
        return None  # it is too large to be carried, which is for the caller to say


def _spelt_otherwise(arguments: bytes) -> bytes:
    """The same case in other bytes, which seed chance otherwise: MessagePack's longer header for a map."""
    is_short = arguments[0] >> 4 == 0x8
    return bytes([0xDE, 0, arguments[0] & 0xF]) + arguments[1:] if is_short else b"\xdf\0\0" + arguments[1:]


@dataclass
class _Nudge:
    """Equal numbers stay equal, so a tie between two inputs survives it and one that is worked out does not.

    At an edge many numbers are round, and formulas meet by chance where another formula would miss by a hair.
    """

    direction: int
    moves_round_numbers: bool

    def number(self, value: float, size: float) -> float:
        if not math.isfinite(value) or value in (0, 1, -1):  # they may be labels
            return value
        if (value * _EXACT).is_integer() and not self.moves_round_numbers:
            return value
        return type(value)(value * (1 + self.direction * size * (1 + math.sin(value * 1e4) / 2)))

    def applied(self, value: Any, size: float = _NUDGE) -> Any:
        if isinstance(value, float):
            return self.number(value, size)
        if is_table(value) and value.ndim == 2:
            value = value.copy()
            for at, dtype in enumerate(value.dtypes):
                if dtype.kind == "f":
                    value.isetitem(at, self.applied(value.iloc[:, at]))
            return value
        if is_array(value) or is_table(value):
            if "float" not in str(value.dtype) or not value.ndim or 0 in value.shape:
                return value
            size = _NUDGE_OF_SINGLES if "32" in str(value.dtype) else size
        elif not (type(value) in (list, tuple) or isinstance(value, dict)):
            return value
        return with_items(value, [self.applied(item, size) for item in items_of(value) or []])
