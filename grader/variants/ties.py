"""Running code under every way of making its free choices: ties, the order of a set, an eigenvector's sign.

`with_choices` rewrites the code so that a `TieBreaker` makes each such choice, and `every_answer` tries them.
"""

import ast
import copy
import functools
import heapq
import math
import numbers
import operator
import random
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

Answer = TypeVar("Answer")
Tree = TypeVar("Tree", bound=ast.AST)

MAX_PATHS = 12
_SAMPLES = 4  # runs that make every choice otherwise at once
_MAX_TRIED_ALONE = 32  # choices, to find those that matter
_ENDLESS = 1000  # the number of options that stands for a continuum of them
_HOOK = "__ties__"


class TieBreaker:
    """Makes the choices of one run after another. Option 0 of each is what the code does by itself."""

    def __init__(self, *, exact: bool = False, max_paths: int = MAX_PATHS) -> None:
        """With `exact`, only what rounding could decide is left free."""
        self.exact, self.max_paths = exact, max_paths
        self.pick: Callable[[int, int], int] = lambda position, width: 0
        self.widths: list[int] = []  # the number of options of each choice so far in this run
        self.chosen: dict[tuple[object, int], int] = {}  # in this run, by where `either` is called

    def install(self, scope: dict[str, Any]) -> None:
        scope.update({"either": self.either, _HOOK: _Library(self)})

    def branch(self, width: int) -> int:
        if width < 2:
            return 0
        self.widths.append(width)
        return self.pick(len(self.widths) - 1, width) % width

    def either(self, *options: Any, anew: bool = False) -> Any:
        caller = sys._getframe(1)
        place = caller.f_code, caller.f_lasti
        if anew or place not in self.chosen:
            self.chosen[place] = self.branch(len(options))
        return options[self.chosen[place] % len(options)]

    def every_answer(
        self, run: Callable[[], Answer], same: Callable[[Answer, Answer], bool] = operator.eq
    ) -> list[Answer] | None:
        """The different answers, its own first. None if there are too many ways to try."""
        own = self.answer(run, {})
        widths = self.widths
        if math.prod(widths) <= _SAMPLES:
            answers = self.explore(run, same, own, widths, set())
            if answers:
                return answers
        samples = [self.sample(run, seed) for seed in range(_SAMPLES)]
        if math.prod(widths) > self.max_paths and all(same(own, sample) for sample in samples):
            return [own]
        idle: set[int] = set()
        if math.prod(widths) > self.max_paths:
            if len(widths) > _MAX_TRIED_ALONE:
                return None
            alone = (self.answer(run, {at: width - 1}) for at, width in enumerate(widths))
            idle = {at for at, answer in enumerate(alone) if same(own, answer)}
        answers = self.explore(run, same, own, widths, idle)
        # Choices that do nothing alone may do something together.
        if answers and all(any(same(answer, sample) for answer in answers) for sample in samples):
            return answers
        return None

    def answer(self, run: Callable[[], Answer], path: dict[int, int]) -> Answer:
        self.pick, self.widths, self.chosen = lambda position, width: path.get(position, 0), [], {}
        return run()

    def sample(self, run: Callable[[], Answer], seed: int) -> Answer:
        """The first sample takes every last option, and the others are random."""
        chance = random.Random(seed)
        self.pick = lambda position, width: chance.randrange(width) if seed else width - 1
        self.widths, self.chosen = [], {}
        return run()

    def explore(
        self,
        run: Callable[[], Answer],
        same: Callable[[Answer, Answer], bool],
        own: Answer,
        widths: list[int],
        idle: set[int],
    ) -> list[Answer] | None:
        """Depth first, with the choices at the positions `idle` left as they are."""
        answers, path = [own], dict[int, int]()
        for _ in range(self.max_paths):
            free = [at for at in range(len(widths)) if at not in idle]
            if math.prod(widths[at] for at in free) > self.max_paths:
                return None
            unfinished = [at for at in free if path.get(at, 0) + 1 < widths[at]]
            if not unfinished:
                return answers
            last = unfinished[-1]
            path = {at: option for at, option in path.items() if at < last} | {last: path.get(last, 0) + 1}
            answer = self.answer(run, path)
            widths = self.widths
            if not any(same(known, answer) for known in answers):
                answers.append(answer)
        return None


class _Library:
    """Stands in for the library functions that make a choice. Each method is named for its function."""

    def __init__(self, ties: TieBreaker) -> None:
        self.branch, self.exact = ties.branch, ties.exact

    def instead_of(self, function: Any) -> Any:
        name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
        is_method = isinstance(owner, np.ndarray | list | Counter) or _is_pandas(owner)
        home = str(getattr(function, "__module__", "")).partition(".")[0]
        if not (
            name in _CHOOSERS
            and (is_method or home in ("builtins", "numpy", "scipy", "statistics", heapq.__name__))
        ):
            return function
        chooser = getattr(self, _CHOOSERS[name])
        if is_method:
            return functools.partial(chooser, getattr(type(owner), name), owner)
        return functools.partial(chooser, function)

    def are_tied(self, first: Any, second: Any, *, exact: bool = False) -> bool:
        """Tuples are compared as Python does, so a later item settles a tie that rounding has no part in."""
        exact = exact or self.exact
        if isinstance(first, tuple) and isinstance(second, tuple):
            for one, other in zip(first, second, strict=False):
                if self.are_tied(one, other, exact=True):
                    return True
                if not _is_equal(one, other):
                    return False
            return not exact
        if _is_equal(first, second):
            return not exact or (isinstance(first, float | np.floating) and not _is_short(first))
        return _differ_by_rounding(first, second)

    def one_tied_with(self, own: int, scores: Sequence[Any]) -> int:
        others = (at for at in range(len(scores)) if at != own)
        tied = [own, *(at for at in others if self.are_tied(scores[at], scores[own]))]
        return tied[self.branch(len(tied))]

    def shuffled(self, items: Iterable[Any]) -> list[Any]:
        left = list(items)
        return [left.pop(self.branch(len(left))) for _ in range(len(left))]

    def with_ties_shuffled(
        self, items: Sequence[Any], scores: Sequence[Any], *, exact: bool = False
    ) -> list[Any]:
        """The items are in the order of their scores."""
        groups: list[list[int]] = []
        for at, score in enumerate(scores):
            if at and self.are_tied(scores[at - 1], score, exact=exact):
                groups[-1].append(at)
            else:
                groups.append([at])
        return [items[at] for group in groups for at in self.shuffled(group)]

    def in_some_order(self, values: Any) -> Any:
        if type(values) not in (set, frozenset) or self.exact:
            return values
        return self.shuffled(values)

    def beats(self, verdict: Any, score: Any, best: Any) -> Any:
        """For the comparison in a loop that keeps the best so far."""
        is_unset = isinstance(score, float) and math.isinf(score)
        if not is_unset and self.are_tied(score, best) and self.branch(2):
            return not verdict
        return verdict

    def extreme(self, function: Any, *values: Any, **options: Any) -> Any:
        if function not in (max, min):
            return function(*values, **options)
        items, key = list(values[0] if len(values) == 1 else values), options.get("key")
        own = function(items, **options)
        if not (items and (key or isinstance(own, tuple))):
            return own
        position = next(at for at, item in enumerate(items) if item is own)
        return items[self.one_tied_with(position, list(map(key, items)) if key else items)]

    def sorted(self, function: Any, values: Any, **options: Any) -> Any:
        items, key = function(values, **options), options.get("key")
        if key is None and not (items and isinstance(items[0], tuple)):
            return items
        return self.with_ties_shuffled(items, list(map(key, items)) if key else items)

    def sort(self, function: Any, values: Any, *more: Any, **options: Any) -> Any:
        if function is not list.sort:
            return function(values, *more, **options)
        values[:] = self.sorted(sorted, values, **options)
        return None

    def first_few(self, function: Any, *arguments: Any, **options: Any) -> Any:
        if function not in (heapq.nlargest, heapq.nsmallest):
            return function(*arguments, **options)
        count, values, *key = arguments
        options = {"key": key[0]} if key else options
        return self.sorted(sorted, values, reverse=function is heapq.nlargest, **options)[:count]

    def most_common(self, function: Any, counter: Any, n: int | None = None) -> Any:
        pairs = function(counter)
        return self.with_ties_shuffled(pairs, [count for _, count in pairs])[:n]

    def mode(self, function: Any, values: Any, *more: Any, **options: Any) -> Any:
        own = function(values, *more, **options)
        if self.exact:
            return own
        if function.__module__ == "statistics":
            return self.shuffled(statistics.multimode(values))[0]
        if not _is_pandas(own):
            return own
        if own.ndim == 2:
            return own.apply(lambda column: self.mode(type(column).mode, column))
        return own.iloc[self.shuffled(range(len(own)))].reset_index(drop=True)

    def position(self, function: Any, values: Any, *more: Any, **options: Any) -> Any:
        own, scores = function(values, *more, **options), np.asarray(values)
        axis = more[0] if more else options.get("axis")
        if not isinstance(own, np.ndarray | np.integer | int) or scores.dtype.kind not in "fiu":
            return own
        lines = scores.reshape(1, -1) if axis is None else np.moveaxis(scores, axis, -1)
        pairs = zip(np.ravel(own).tolist(), lines.reshape(-1, lines.shape[-1]).tolist(), strict=True)
        positions = [self.one_tied_with(first, line) for first, line in pairs]
        return np.array(positions, np.intp).reshape(np.shape(own))[()]

    def argsort(self, function: Any, values: Any, *more: Any, **options: Any) -> Any:
        own, scores = function(values, *more, **options), np.asarray(values)
        if not isinstance(own, np.ndarray) or scores.dtype.kind not in "fiu" or not own.size:
            return own
        is_partition = function.__name__ == "argpartition"
        after_kth = more[1:] if is_partition else more
        axis = options.get("axis", after_kth[0] if after_kth else -1)
        if is_partition and self.branch(2):  # a full sort is a partition too
            own = np.argsort(scores, axis)
        elif is_partition:
            return own
        is_stable = options.get("kind") in ("stable", "mergesort") or bool(options.get("stable"))
        scores, axis = (scores.ravel(), 0) if axis is None else (scores, axis)
        orders = np.moveaxis(own, axis, -1)
        for index in np.ndindex(orders.shape[:-1]):
            line = np.moveaxis(scores, axis, -1)[index][orders[index]]
            orders[index] = self.with_ties_shuffled(orders[index].tolist(), line.tolist(), exact=is_stable)
        return own

    def label(self, function: Any, table: Any, *more: Any, **options: Any) -> Any:
        own = function(table, *more, **options)
        if table.ndim == 2:
            axis = more[0] if more else options.get("axis", 0)
            if options.keys() - {"axis"} or table.empty:
                return own
            return table.apply(lambda line: self.instead_of(getattr(line, function.__name__))(), axis=axis)
        return table.index[self.one_tied_with(list(table.index).index(own), table.tolist())]

    def sorted_table(self, function: Any, table: Any, *more: Any, **options: Any) -> Any:
        own = function(table, *more, **options)
        if not _is_pandas(own) or options.get("sort") is False or options.get("axis"):
            return own
        scores = own if own.ndim == 1 else own[more[0] if more else options["by"]]
        rows = scores.tolist() if scores.ndim == 1 else list(scores.itertuples(index=False, name=None))
        is_stable = options.get("kind") in ("stable", "mergesort")
        shuffled = own.iloc[self.with_ties_shuffled(range(len(own)), rows, exact=is_stable)]
        return shuffled.reset_index(drop=True) if options.get("ignore_index") else shuffled

    def decomposition(self, function: Any, matrix: Any, *more: Any, **options: Any) -> Any:
        """Turns the vectors in place: the columns of the left factor, with the rows of any right one."""
        own = function(matrix, *more, **options)
        if self.exact or np.ndim(matrix) != 2 or not (isinstance(own, tuple) and len(own) > 1):
            return own
        if function.__name__ == "svd":
            values, vectors = own[1], [own[0].T, own[2]]
        elif function.__name__ == "qr":
            values, vectors = range(1, 1 + min(own[0].shape[1], len(own[1]))), [own[0].T, own[1]]
        else:
            values, vectors = own[0], [own[1].T]
        scale = max(map(abs, values), default=0)
        for at in range(len(values)):
            if self.branch(2):
                for each in vectors:
                    each[at] *= -1
            # Equal values leave a whole plane of vectors to choose from.
            is_repeated = at > 0 and abs(values[at] - values[at - 1]) <= 1e-9 * scale
            angle = self.branch(_ENDLESS) if is_repeated else 0
            if angle:
                turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
                for each in vectors:
                    each[at - 1 : at + 1] = turn @ each[at - 1 : at + 1]
        return own


_CHOOSERS = {
    **dict.fromkeys(("max", "min"), "extreme"),
    **dict.fromkeys(("nlargest", "nsmallest"), "first_few"),
    **dict.fromkeys(("argmax", "argmin", "nanargmax", "nanargmin"), "position"),
    **dict.fromkeys(("argsort", "argpartition"), "argsort"),
    **dict.fromkeys(("idxmax", "idxmin"), "label"),
    **dict.fromkeys(("value_counts", "sort_values"), "sorted_table"),
    **dict.fromkeys(("eig", "eigh", "svd", "qr"), "decomposition"),
    **{name: name for name in ("sorted", "sort", "most_common", "mode")},
}
_ITERATING = ("list", "tuple", "iter", "enumerate", "zip", "join", "max", "min", "sorted")


def _is_pandas(value: Any) -> bool:
    return type(value).__name__ in ("Series", "DataFrame")


def _is_equal(first: Any, second: Any) -> bool:
    equal = first == second
    return isinstance(equal, bool | np.bool_) and bool(equal)


def _is_short(number: Any) -> bool:
    """Whether every way of working it out is likely to give this very float."""
    return not math.isfinite(number) or float(number * 1024).is_integer()


def _differ_by_rounding(first: Any, second: Any) -> bool:
    if not all(isinstance(each, numbers.Real) for each in (first, second)):
        return False
    if all(isinstance(each, numbers.Rational) for each in (first, second)):
        return False
    # What cancellation leaves near 0 has few digits, unlike a tiny product such as a likelihood.
    gap = abs(float(first) - float(second))
    return math.isclose(first, second, rel_tol=1e-9) or (gap <= 1e-12 and (gap * 2**64).is_integer())


def with_choices(tree: Tree) -> Tree:
    """Changes the tree to leave its free choices to the `TieBreaker` that is installed where it runs."""
    _Rewriter().visit(tree)
    return ast.fix_missing_locations(tree)


def _hooked(method: str, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(_HOOK, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), arguments[0])


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
        is_order_lost = name in ("max", "min", "sorted") and not node.keywords
        if name in _ITERATING and not is_order_lost:
            node.args = [
                each if isinstance(each, ast.Starred) else _hooked("in_some_order", each)
                for each in node.args
            ]
        is_of_two_numbers = (
            is_order_lost
            and len(node.args) > 1
            and not any(isinstance(each, ast.Tuple) for each in node.args)
        )
        if name in _CHOOSERS and not is_of_two_numbers:
            node.func = _hooked("instead_of", node.func)
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _hooked("in_some_order", node.iter)
        return node

    visit_comprehension = visit_For

    def visit_If(self, node: ast.If) -> ast.AST:
        """`if score > best: best = score` is an argmax, written by hand."""
        kept: list[set[str]] = []  # each variable that the body sets, with its new value
        for statement in node.body:
            match statement:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    kept += [set(map(ast.unparse, pair)) for pair in zip(targets, values, strict=False)]
                case ast.Assign([target], value):
                    kept.append({ast.unparse(target), ast.unparse(value)})

        def hooked(test: ast.expr) -> ast.expr:
            match test:
                case ast.BoolOp():
                    test.values = list(map(hooked, test.values))
                case ast.Compare(left, [ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE()], [right]):
                    if {ast.unparse(left), ast.unparse(right)} in kept:
                        return _hooked("beats", test, copy.deepcopy(left), copy.deepcopy(right))
            return test

        node.test = hooked(node.test)
        return self.generic_visit(node)
