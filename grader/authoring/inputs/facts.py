"""What may be true of one collection, such as that it is sorted or sums to 1."""

import graphlib
import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.data.values import is_missing, is_real, is_table, items_of, leaves

Fact = tuple[Any, ...]  # its name, and then what it is about
_MAX_FIELDS = 8  # of a record, whose pairs are compared
_MAX_SYMBOLS = 5


def facts_of(whole: Any, items: list[Any]) -> Iterator[Fact]:
    texts = [repr(item) for item in items]
    distinct = len(set(texts))
    flags = {
        "no repeats": distinct == len(items),
        "repeats": distinct < len(items),
        "several values": distinct > 1,
        "three values": distinct > 2,
        "palindrome": texts == texts[::-1],
        "gaps": any(map(is_missing, leaves(items))),
    }
    if items and all(hasattr(item, "timestamp") and not is_missing(item) for item in items):
        items = [item.timestamp() for item in items]
        flags["evenly timed"] = _has_even_steps(items)
    if all(map(is_real, items)) or all(isinstance(item, str) for item in items):
        flags |= _of_order(items)
    if all(map(is_real, items)):
        flags |= _of_numbers(items)
        yield "sum", round(sum(items), 9)
        if len(items) <= _MAX_FIELDS:
            pairs = itertools.permutations(range(len(items)), 2)
            yield from (("item below", one, other) for one, other in pairs if items[one] < items[other])
    if all(isinstance(item, list | str) for item in items) and len(set(map(len, items))) <= 1:
        flags |= _of_rows(items)
        yield from _of_maze(items)
    if isinstance(whole, str):
        flags |= _of_text(whole)
        yield "marks", "".join(letter for letter in whole if not letter.isalnum() and letter != " ")
    links = _links(whole, items)
    if links:
        flags |= _of_graph(links)
    if not isinstance(whole, dict | str):
        yield from _of_columns(_columns(whole, items))
    yield from ((name,) for name, holds in flags.items() if holds)


def _has_even_steps(numbers: list[Any]) -> bool:
    return len({round(b - a, 9) for a, b in itertools.pairwise(numbers)}) <= 1


def _of_order(items: list[Any]) -> dict[str, bool]:
    order = sorted(items)
    is_largest_tied, is_smallest_tied = (len(set(end)) < len(end) for end in (order[-2:], order[:2]))
    return {
        "rising": items == order,
        "falling": items == order[::-1],
        "unsorted": items != order,
        "one largest": not is_largest_tied,
        "one smallest": not is_smallest_tied,
        "tied largest": is_largest_tied,
        "tied smallest": is_smallest_tied,
    }


def _of_numbers(items: list[Any]) -> dict[str, bool]:
    total, ranks = sum(items), sorted(set(items))
    return {
        "negative": any(item < 0 for item in items),
        "positive": any(item > 0 for item in items),
        "zero": 0 in items,
        "sum above 0": total > 0,
        "sum not 0": total != 0,
        "even sum": total % 2 == 0,
        "odd sum": total % 2 == 1,
        "sums to 1": abs(total - 1) < 1e-6,
        "logarithms of shares": all(item <= 0 for item in items)
        and abs(sum(map(math.exp, items)) - 1) < 1e-6,
        "length 1": abs(sum(item * item for item in items) - 1) < 1e-6,
        "counts from 0": ranks == list(range(len(ranks))),
        "counts from 1": ranks == list(range(1, len(ranks) + 1)),
        "even steps": _has_even_steps(items),
    }


def _of_rows(rows: list[Any]) -> dict[str, bool]:
    flags = {"rectangular": True}
    if not all(is_real(item) for row in rows for item in row):
        return flags
    matrix = np.array([list(row) for row in rows], float).reshape(len(rows), len(rows[0]) if rows else 0)
    with np.errstate(all="ignore"):
        flags["columns sum to 1"] = np.allclose(matrix.sum(axis=0), 1)
    if matrix.shape[0] == matrix.shape[1]:
        flags["symmetric"] = np.allclose(matrix, matrix.T, rtol=1e-9, atol=0)
        flags["zero diagonal"] = not matrix.diagonal().any()
        flags["lower triangular"] = not np.triu(matrix, 1).any()
        flags["upper triangular"] = not np.tril(matrix, -1).any()
        if flags["symmetric"] and np.isfinite(matrix).all():
            flags["positive definite"] = bool((np.linalg.eigvalsh(matrix) > 0).all())
    return flags


def _of_maze(rows: list[Any]) -> Iterator[Fact]:
    """A grid of a few symbols may have walls all round it, and one start and one goal."""
    counts = Counter(repr(cell) for row in rows for cell in row)
    if len(rows) > 2 and len(rows[0]) > 2 and 1 < len(counts) <= _MAX_SYMBOLS:
        border = {repr(cell) for cell in [*rows[0], *rows[-1], *(row[at] for row in rows for at in (0, -1))]}
        if len(border) == 1:
            yield "walls", border.pop()
        for symbol, count in counts.items():
            if count == 1 and len(counts) > 2:
                yield "landmarks", symbol


def _of_text(text: str) -> dict[str, bool]:
    flags = {"trimmed": text == text.strip(), "single spaces": "  " not in text}
    for pair in ("()", "[]", "{}"):
        depths = [0, *itertools.accumulate((letter == pair[0]) - (letter == pair[1]) for letter in text)]
        flags[f"balanced {pair}"] = min(depths) == depths[-1] == 0
    return flags


def _links(whole: Any, items: list[Any]) -> list[tuple[Any, ...]]:
    """If it reads as a graph, by neighbours or by pairs: each link's two ends, and then any weight."""
    links: list[tuple[Any, ...]] = []
    if isinstance(whole, dict) and all(isinstance(item, dict | list | set | tuple) for item in items):
        for start, ends in whole.items():
            for end in ends.items() if isinstance(ends, dict) else ends:
                has_weight = type(end) in (tuple, list) and end not in list(whole)
                links.append((start, *end) if has_weight else (start, end))
    elif all(type(item) in (tuple, list) and len(item) in (2, 3) for item in items):
        links = [tuple(item) for item in items]
    are_nodes = all(len(link) > 1 and type(end) in (str, int) for link in links for end in link[:2])
    return links if are_nodes else []


def _of_graph(links: list[tuple[Any, ...]]) -> dict[str, bool]:
    sorter: graphlib.TopologicalSorter[Any] = graphlib.TopologicalSorter()
    for start, end, *_ in links:
        sorter.add(end, start)
    try:
        sorter.prepare()
        is_acyclic = True
    except graphlib.CycleError:
        is_acyclic = False
    return {
        "acyclic": is_acyclic,
        "no loops": all(start != end for start, end, *_ in links),
        "single links": len({frozenset(link[:2]) for link in links}) == len(links),
        "mutual": {repr(link) for link in links} == {repr((b, a, *rest)) for a, b, *rest in links},
    }


def _columns(whole: Any, items: list[Any]) -> list[list[Any]]:
    """Those of a table, or of a list of records."""
    rows: list[list[Any]] = []
    for item in items:
        row = None if isinstance(item, str | set | frozenset) else items_of(item)
        if not row or (rows and len(row) != len(rows[0])) or (len(row) > _MAX_FIELDS and not is_table(whole)):
            return []
        rows.append(row)
    return [list(column) for column in zip(*rows, strict=True)][: 2 * _MAX_FIELDS]


def _of_columns(columns: list[list[Any]]) -> Iterator[Fact]:
    texts = [[repr(item) for item in column] for column in columns]
    are_numbers = [all(map(is_real, column)) for column in columns]
    are_keys = [not any(isinstance(item, float) and item % 1 for item in column) for column in columns]
    for one, other in itertools.permutations(range(len(columns)), 2):
        if are_numbers[one] and are_numbers[other]:
            if all(a <= b for a, b in zip(columns[one], columns[other], strict=True)):
                yield "column at most", one, other
            if all(a < b for a, b in zip(columns[one], columns[other], strict=True)):
                yield "column below", one, other
        pairs = set(zip(texts[one], texts[other], strict=True))
        if len(pairs) == len(texts[one]):
            yield "distinct pairs", one, other
        if len(pairs) == len(set(texts[one])) and (are_keys[one] or len(pairs) == len(texts[one])):
            yield "column decides", one, other
