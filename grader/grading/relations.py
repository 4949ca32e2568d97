"""Ways in which wrong answers can stand to the right ones. Each is verified on every case."""

import contextlib
import math
import operator
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from grader.child.calls import is_about_raising
from grader.data import wire
from grader.data.plain import KIND, Plain
from grader.data.plain_types import Column, Rows
from grader.grading import pairs
from grader.grading.pairs import Pair
from grader.grading.trials import Trial, judged_part

# A relation with a free constant fits any one case, so it needs this many different right values.
MIN_WITNESSES = 3
_MAX_FIELDS = 8  # a larger dict is one answer, not several
# Code that does none of the work can stand in these relations, as when it is asked to sort and does not.
_NO_PROOF_OF_WORK = ("order", "gathered")
_LOG_BASES = {
    math.log(2): "ln 2",
    1 / math.log(2): "1 / ln 2",
    math.log10(2): "log10(2)",
    1 / math.log(10): "1 / ln 10",
}


class Relation(NamedTuple):
    id: str
    text: str  # finishes the sentence "On every input we tried, your answer ..."
    test: Callable[[Pair], object]

    @property
    def shows_work(self) -> bool:
        return self.id not in _NO_PROOF_OF_WORK

    def holds(self, pair: Pair) -> bool:
        with (
            contextlib.suppress(TypeError, ValueError, LookupError, ArithmeticError),
            warnings.catch_warnings(action="ignore"),
        ):
            return bool(self.test(pair))
        return False  # it is about another kind of value


class Finding(NamedTuple):
    relation: Relation
    field: str | None  # of the answers, if only that one is wrong
    is_everywhere: bool  # it holds on every case, and not only on those of the probes that fail


def find_relation(trials: list[Trial]) -> Finding | None:
    misses = [trial for trial in trials if not trial.is_right]
    if not misses or any(trial.outcome.fault for trial in misses):
        return None
    # Another probe asks another question. And a right answer of None, for "nothing found", has no parts.
    probes = {trial.check.probe for trial in misses}
    passes = [t for t in trials if t.is_right and t.check.probe in probes and t.answer is not None]
    has_varied = len({trial.outcome.answer for trial in [*misses, *passes]}) >= MIN_WITNESSES
    for field in wrong_fields(trials):
        wrong = [pair_of(trial, field) for trial in misses]
        # A few small whole numbers stand in all sorts of relations by chance.
        is_telling = len(misses) == len(trials) and any(pairs.has_fraction(pair.right) for pair in wrong)
        if not (is_telling or (has_varied and len(misses) >= MIN_WITNESSES)):
            continue
        for relation in relations(wrong):
            if all(map(relation.holds, wrong)) and all(relation.holds(pair_of(t, field)) for t in passes):
                return Finding(relation, field, len(misses) + len(passes) == len(trials))
    return None


def wrong_fields(trials: list[Trial]) -> Iterator[str | None]:
    """A probe may hand over several things. This gives one that alone is wrong, and None for the whole."""
    wrong = [trial for trial in trials if not trial.is_right]
    if any(is_about_raising(trial.expected) for trial in wrong):
        return  # the failure's own message says all
    bundles = (t.expected for t in wrong if isinstance(t.expected, dict) and KIND not in t.expected)
    for field in list(next(bundles, {}))[:_MAX_FIELDS]:
        parts = (pair_of(trial, field) for trial in wrong if has_field(trial, field))
        if isinstance(field, str) and all(pair.accepts(pair.right) for pair in parts):
            yield field
    yield None


def pair_of(trial: Trial, field: str | None) -> Pair:
    """Of this field if the answer has it, and else of the whole."""
    arguments = dict(wire.decode_case(trial.case.arguments))
    answer, accepted = trial.answer, trial.accepted
    if not has_field(trial, field):
        return Pair(
            judged_part(answer, accepted), judged_part(trial.expected, accepted), arguments, accepted.accepts
        )
    return Pair(
        answer[field], trial.expected[field], arguments, lambda part: accepted.accepts(answer | {field: part})
    )


def has_field(trial: Trial, field: str | None) -> bool:
    return field is not None and all(
        isinstance(answer, dict) and field in answer for answer in (trial.answer, trial.expected)
    )


def relations(wrong: list[Pair]) -> Iterator[Relation]:
    """The more telling first. A constant, such as a factor, is worked out from these wrong answers."""
    yield Relation("labels", "has the right values under the wrong index or columns.", _is_mislabelled)
    yield Relation(
        "shape", "is the right number, but inside an array. Look at `axis` and `keepdims`.", _is_boxed
    )
    yield from _of_each_number()
    yield from _of_sums(wrong[0])
    yield from _of_layout()
    yield from _of_labels()
    yield from _with_a_constant(wrong)


def _of_each_number() -> Iterator[Relation]:
    spoilers: list[tuple[str, str, Callable[[Any], Any]]] = [
        ("sign", "is right but for its sign.", np.negative),
        ("complement", "is 1 minus the right one.", lambda right: 1 - right),
        (
            "percentage",
            "is 100 times the right one: a percentage, not a share of 1.",
            lambda right: 100 * right,
        ),
        ("share", "is a hundredth of the right one. Is a percentage asked for?", lambda right: right / 100),
        ("absolute", "is the right one without its sign. It may be negative.", np.abs),
        ("never_negative", "is right, but with 0 in place of what is negative.", partial(np.maximum, 0)),
        ("squared", "is the square of the right one. Is a square root missing?", np.square),
        ("root", "is the square root of the right one.", np.sqrt),
    ]
    for id, text, spoil in spoilers:
        yield Relation(id, text, partial(pairs.is_spoilt, spoil))
    yield Relation("logarithm", "is the logarithm of the right one.", pairs.is_logarithm)
    for decimals in range(8):
        precision = {0: "a whole number", 1: "1 decimal"}.get(decimals, f"{decimals} decimals")
        text = f"is the right one rounded to {precision}. Return it unrounded."
        yield Relation("rounded", text, partial(pairs.is_rounded, decimals))
    text = "is the right one with its fraction cut off. Look for `//`, `int` or an array of integers."
    yield from (Relation("cut_to_whole", text, partial(pairs.is_spoilt, cut)) for cut in (np.floor, np.trunc))


def _of_sums(first: Pair) -> Iterator[Relation]:
    for name, value in first.arguments.items():
        count = f"`{name}`" if isinstance(value, int) else f"the length of `{name}`"
        text = f"is the right one times {count}, as a sum is in place of a mean."
        yield Relation("sum_for_mean", text, partial(pairs.is_scaled, name, 1))
        text = f"is the right one divided by {count}, as a mean is in place of a sum."
        yield Relation("mean_for_sum", text, partial(pairs.is_scaled, name, -1))
    for name in ("sum", "mean"):
        gather = getattr(np, name)
        text = f"is a sequence whose {name} is the right answer."
        yield Relation("not_gathered", text, partial(pairs.is_gathered, gather, False))
        text = f"is the {name} of the right values. Return each of them."
        yield Relation("gathered", text, partial(pairs.is_gathered, gather, True))


def _is_boxed(pair: Pair) -> bool:
    is_number = isinstance(pair.right, int | float)
    return is_number and np.size(pair.found) == 1 and pair.accepts(np.array(pair.found).item())


def _is_mislabelled(pair: Pair) -> bool:
    is_table = isinstance(pair.right, Column | Rows)
    return is_table and pairs.is_same(list(pairs.sequence(pair.found)), list(pairs.sequence(pair.right)))


def _of_layout() -> Iterator[Relation]:
    def mended_by(mend: Callable[[Any], Plain]) -> Callable[[Pair], bool]:
        return lambda pair: pair.accepts(mend(pairs.sequence(pair.found)))

    def spoilt_by(spoil: Callable[[Any], Plain]) -> Callable[[Pair], bool]:
        return lambda pair: pairs.is_same(pairs.sequence(pair.found), spoil(pairs.sequence(pair.right)))

    yield Relation(
        "transposed", "has the right values, with rows and columns swapped.", mended_by(pairs.transposed)
    )
    yield Relation(
        "shape",
        "has the right values in the wrong shape.",
        lambda pair: pair.accepts(np.reshape(np.array(pair.found, object), np.shape(pair.right)).tolist()),
    )
    yield Relation("reversed", "has the right items in reverse order.", mended_by(lambda items: items[::-1]))
    yield Relation("sorted", "has the right items, but sorted. Their order matters.", spoilt_by(sorted))
    yield Relation("order", "has the right items in the wrong order.", pairs.is_shuffled)
    for end, verb, part in [("last", "ends", slice(-1)), ("first", "starts", slice(1, None))]:
        cut, advice = operator.itemgetter(part), f"Check where your loop or slice {verb}."
        yield Relation("one_too_few", f"lacks its {end} item. {advice}", spoilt_by(cut))
        yield Relation(
            "one_too_many", f"is right without its {end} item, which is one too many.", mended_by(cut)
        )


def _of_labels() -> Iterator[Relation]:
    yield Relation(
        "index", "gives a label's position among the sorted labels, not the label.", pairs.is_index
    )
    yield Relation("numbers_as_text", "is right, but has text in place of numbers.", pairs.is_text)
    text = "has its text cut short. A NumPy array of strings has a fixed width, which may be too small."
    yield Relation("text_cut_short", text, pairs.is_cut_short)


def _with_a_constant(wrong: list[Pair]) -> Iterator[Relation]:
    try:
        found, right = np.concatenate([pairs.numbers(pair.found, pair.right) for pair in wrong], axis=1)
    except (ValueError, OverflowError):
        return
    if len(set(np.round(right[np.isfinite(right)], 3))) >= MIN_WITNESSES:
        at = np.argmax(np.where(np.isfinite(right), np.abs(right), 0))  # the least blurred by small guards
        factor, offset = float(found[at] / right[at]), float(found[at] - right[at])
        text = f"is {factor:.4g} times the right one."
        for known, name in _LOG_BASES.items():
            if math.isclose(factor, known, rel_tol=2e-3):
                text += f" That is {name}: check the base of your logarithm."
        if factor and math.isfinite(factor):
            yield Relation("factor", text, partial(pairs.is_spoilt, lambda right: right * factor))
        if math.isfinite(offset):
            text = f"is {abs(offset):.4g} {'more' if offset > 0 else 'less'} than the right one."
            yield Relation("offset", text, partial(pairs.is_offset, offset))
    yield Relation(
        "not_normalised", "has the right proportions, but does not sum to 1.", pairs.is_proportional
    )
