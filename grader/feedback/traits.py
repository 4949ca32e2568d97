"""Facts about a case, worked out from its values. Each can finish "It fails exactly when ..."."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from grader.data.plain import Plain
from grader.data.values import is_missing, is_real, is_table, items_of, leaves
from grader.data.wire import Case

EDGE = re.compile(r"`\w+` (is (not )?empty|has one (item|row))")
_MAX_ARGUMENTS = 6


def traits_of(case: Case, answer: Plain) -> Iterator[str]:
    """The likelier a fact is to matter, the earlier it comes."""
    arguments = {f"`{name}`": value for name, value in list(dict.items(case))[:_MAX_ARGUMENTS]}
    for name, value in arguments.items():
        yield from (f"{name} {fact}" for fact in _facts(value))
    for name, table in arguments.items():
        for at in range(min(table.shape[1], _MAX_ARGUMENTS) if is_table(table) and table.ndim == 2 else 0):
            facts = _collection(table.iloc[:, at].tolist(), "value")
            yield from (f"the column `{table.columns[at]}` of {name} {fact}" for fact in facts)
    for (name, value), (other_name, other) in itertools.permutations(arguments.items(), 2):
        yield from (f"{name} {fact.format(other_name)}" for fact in _relations(value, other))
    if isinstance(answer, bool) or answer is None or (isinstance(answer, str) and len(answer) <= 20):
        yield f"the right answer is `{answer!r}`"
    elif is_real(answer):
        yield from (f"the right answer {fact}" for fact in _number(answer))
    elif isinstance(answer, list):
        yield "the right answer is empty" if not answer else "the right answer is not empty"
        if len(answer) > 1 and all(map(is_real, answer)):
            yield (
                "the right answer is sorted" if answer == sorted(answer) else "the right answer is not sorted"
            )
        if answer:
            yield (
                "the right answer has one item"
                if len(answer) == 1
                else "the right answer has more than one item"
            )


def _either(holds: object, fact: str, opposite: str | None = None) -> Iterator[str]:
    if holds:
        yield fact
    elif opposite:
        yield opposite


def _facts(value: Any) -> Iterator[str]:
    if value is None or isinstance(value, bool):
        yield f"is `{value}`"
    yield from _either(value is not None, "is given")
    if is_real(value):
        yield from _number(value)
    items = items_of(value)
    if items is None:
        return
    yield from _either(not items, "is empty", "is not empty")
    if isinstance(value, str):
        yield from _text(value)
    else:
        yield from _collection(items, "row" if getattr(value, "ndim", 1) > 1 else "item")
        kind = {"ndarray": "an array"}.get(type(value).__name__, f"a {type(value).__name__}")
        yield f"is {kind}"
        yield from _either(not items, f"is an empty {kind.split()[1]}")
    if is_table(value):
        yield from _either(
            value.index.tolist() != list(range(len(value))), "has an index other than 0, 1, ..."
        )


def _number(value: Any) -> Iterator[str]:
    yield from _either(value == 0, "is 0", "is not 0")
    yield from _either(value < 0, "is negative", "is not negative")
    yield from _either(value > 0, "is positive")
    yield from _either(value == 1, "is 1", "is not 1")
    yield from _either(value > 1, "is more than 1")
    if isinstance(value, int):
        yield from _either(value % 2, "is odd", "is even")
    else:
        yield from _either(value % 1, "is not a whole number")


def _text(value: str) -> Iterator[str]:
    yield from _either(len(value) == 1, "is one character")
    yield from _either(value != value.lower(), "has a capital letter")
    yield from _either(" " in value, "has a space")
    yield from _either(value != value.strip(), "starts or ends with a space")
    yield from _either("  " in value, "has two spaces in a row")
    yield from _either(any(map(str.isdigit, value)), "has a digit")
    yield from _either(any(not (c.isalnum() or c.isspace()) for c in value), "has punctuation")
    yield from _either(not value.isascii(), "has a character outside ASCII")
    yield from _either(len(set(value)) < len(value), "has a repeated character")
    yield from _either(len(value) <= 20 and value.isprintable() and "`" not in value, f"is `{value!r}`")


def _collection(items: list[Any], item: str) -> Iterator[str]:
    texts, values = [repr(each) for each in items], list(leaves(items))
    counts = [len(list(equal)) for _, equal in itertools.groupby(sorted(texts))]
    yield from _either(len(items) == 1, f"has one {item}")
    yield from _either(len(items) > 1, f"has more than one {item}")
    yield from _either(len(counts) < len(items), f"has a repeated {item}", f"has no repeated {item}")
    yield from _either(any(map(is_missing, values)), "has a missing value")
    numbers = [value for value in values if is_real(value) and not is_missing(value)]
    yield from _either(any(value < 0 for value in numbers), "has a negative value")
    yield from _either(0 in numbers, "has a 0")
    yield from _either(numbers and max(numbers) < 0, "has only negative values")
    yield from _either(any(value % 1 for value in numbers), "has a value that is not a whole number")
    if len(numbers) == len(items) == len(values) or all(isinstance(each, str) for each in items):
        order = sorted(values)
        yield from _either(values == order, "is sorted", "is not sorted")
        yield from _either(order[1:] and order[-1] == order[-2], "has a tie for its largest value")
        yield from _either(order[1:] and order[0] == order[1], "has a tie for its smallest value")
        if order:
            for end, at in (("starts", 0), ("ends", -1)):
                yield from _either(values[at] == order[-1], f"{end} with its largest value")
                yield from _either(values[at] == order[0], f"{end} with its smallest value")
    if numbers and len(numbers) == len(items):
        yield from _either(abs(sum(numbers) - 1) > 1e-9, "does not sum to 1")
    yield from _either(len(items) > 1 and len(counts) == 1, f"has {item}s that are all equal")
    yield from _either(len(counts) > 1, f"has two different {item}s")
    yield from _either(counts and max(counts) > 2, f"has the same {item} three times or more")
    yield from _either(any(a == b for a, b in itertools.pairwise(texts)), f"has equal {item}s side by side")
    yield from _either(counts[1:] and counts.count(max(counts)) > 1, f"has a tie for its commonest {item}")
    yield from _either(len(items) % 2, f"has an odd number of {item}s", f"has an even number of {item}s")
    yield from _either(item == "row" and items and len(items[0]) > 1, "has more than one column")


def _relations(value: Any, other: Any) -> Iterator[str]:
    """`{}` stands for the other's name."""
    if is_real(value) and is_real(other):
        yield from _either(value == other, "equals {}", "differs from {}")
        yield from _either(value > other, "is greater than {}")
    items, others = items_of(value), None if isinstance(other, str) else items_of(other)
    if others is None:
        return
    if items is not None and not isinstance(value, str):
        yield from _either(len(items) > len(others), "is longer than {}")
        return
    values = [each for each in leaves(others) if not is_missing(each)]
    # A whole number beside an array of reals is a size or a count, and is among its values only by chance.
    is_comparable = type(value) is not int or not any(isinstance(each, float) for each in values)
    if is_comparable:
        count = values.count(value) if isinstance(value, str) or is_real(value) else 0
        yield from _either(count, "occurs in {}", "does not occur in {}")
        yield from _either(count == 1, "occurs once in {}")
        yield from _either(count > 1, "occurs more than once in {}", "occurs at most once in {}")
    if is_comparable and is_real(value) and all(map(is_real, values)):
        yield from _either(values and value > max(values), "is greater than all of {}")
        yield from _either(values and value < min(values), "is less than all of {}")
        yield from _either(values and value == max(values), "equals the largest of {}")
        yield from _either(values and value == min(values), "equals the smallest of {}")
        yield from _either(values and value > min(values), "is greater than the smallest of {}")
        yield from _either(values and value < max(values), "is less than the largest of {}")
        yield from _either(values and min(values) < value < max(values), "lies between two values of {}")
    if type(value) is int and value > 0:
        yield from _either(value == len(others), "equals the length of {}")
        yield from _either(value > len(others), "exceeds the length of {}")
        yield from _either(len(others) % value, "does not divide the length of {}")
