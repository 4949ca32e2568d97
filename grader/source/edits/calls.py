"""Edits to which function is called, and with what."""

import ast
import builtins
import difflib
import itertools
import re
import sys
from collections.abc import Iterator
from typing import TypeGuard

from grader.source.edits.draft import Draft, TextEdit, misfit
from grader.source.edits.operators import AXIS_KEYWORDS

# Names that people mix up. Each may replace the others of its group, the earlier the likelier.
_GROUPS = """
    max min sum len | sum mean max min prod median | argmax argmin max min | log log2 log10 exp sqrt
    | sorted list set reversed tuple | unique sort argsort | append extend add | any all | floor ceil round
    | int round float abs | zeros ones | zeros_like ones_like | pop remove | std var mean | keys values items
    | maximum minimum | index count | sort reverse | cumsum sum | average sum | lower upper | size ndim
    | range enumerate | loc iloc | idxmax idxmin max | head tail | count size nunique sum | dot multiply outer
    | fit_transform transform | predict predict_proba | combinations permutations | vstack hstack | isna notna
    | tanh exp | issubset issuperset isdisjoint | union intersection difference | gt ge lt le
    | sqrt square abs | nsmallest nlargest
"""
_CONFUSED: dict[str, list[str]] = {}
for _group in map(str.split, _GROUPS.split("|")):
    for _name in _group:
        _CONFUSED.setdefault(_name, []).extend(other for other in _group if other != _name)

_AXES = ("axis=0", "axis=1", "axis=-1", "keepdims=True", "axis=1, keepdims=True", "axis=0, keepdims=True")
_REDUCTIONS = "sum mean max min prod argmax argmin std var median any all norm cumsum sort argsort average"
_OPTIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_REDUCTIONS.split(), _AXES),
    **dict.fromkeys(("zeros", "ones", "empty", "array", "asarray", "full"), ("dtype=float", "dtype=object")),
    **dict.fromkeys(("zeros_like", "empty_like", "ones_like", "full_like"), ("dtype=float", "dtype=object")),
    **dict.fromkeys(("std", "var"), ("ddof=1", "ddof=0", *_AXES)),
    **dict.fromkeys(("max", "min"), ("default=0", *_AXES)),
    **{"sorted": ("reverse=True",), "sort": ("reverse=True", *_AXES), "argsort": ("kind='stable'", *_AXES)},
    **{"value_counts": ("normalize=True",), "reset_index": ("drop=True",), "drop": ("axis=1",)},
    **{"sort_values": ("ascending=False",), "enumerate": ("1",), "get": ("0",), "pop": ("0",)},
}
_TAKE_WEIGHTS = ("average", "bincount", "histogram")
# Where NumPy 2 dropped a name, what is left need not look like it.
_RENAMED = {
    "float_": "{}.float64",
    "NINF": "-{}.inf",
    "Infinity": "{}.inf",
    "PINF": "{}.inf",
    "in1d": "{}.isin",
    "alltrue": "{}.all",
}
_MODULES = {"np": "numpy as np", "pd": "pandas as pd", "numpy": "numpy"}


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    parent = draft.parents[node]
    is_called = isinstance(parent, ast.Call) and parent.func is node
    match node:
        case ast.Name(id=name) if is_called:
            for rank, other in enumerate(_CONFUSED.get(name, ())):
                if hasattr(builtins, other) or other in draft.globals:
                    yield draft.replace(node, other, 1.5 + 0.25 * rank, _mix_up(name, other))
            for other in draft.signatures if name in draft.signatures else ():
                if "." not in other:
                    yield draft.replace(node, other, 2.6, "function")
            for other, sort, cost in draft.variables(node.lineno):
                if sort == "function":
                    yield draft.replace(node, other, 1.5 + cost, "function")
        case ast.Attribute(attr=name):
            owner = draft.atom(node.value)
            siblings = [n.attr for n in draft.nodes if isinstance(n, ast.Attribute) and _is_sibling(n, node)]
            for rank, other in enumerate(_CONFUSED.get(name, ())):
                yield draft.replace(node, f"{owner}.{other}", 1.5 + 0.25 * rank, _mix_up(name, other))
                if draft.text.count(f"{owner}.{name}(") > 1:
                    yield _everywhere(draft, node, f"{owner}.{other}", 2.2 + 0.25 * rank)._replace(
                        kind=_mix_up(name, other)
                    )
            for other in dict.fromkeys(siblings if owner != draft.numpy else ()):
                yield draft.replace(node, f"{owner}.{other}", 2.4, "variable")
            if not is_called and name in _CONFUSED.keys() | {"copy"}:
                yield draft.replace(node, f"{owner}.{name}()", 1.2, "call")
        case ast.Subscript(ctx=ast.Load(), slice=index) if not isinstance(index, ast.Slice):
            owner, inside = draft.atom(node.value), draft.source(index)
            is_method = isinstance(node.value, ast.Attribute) and not draft.sort(node.value)
            yield draft.replace(node, f"{owner}({inside})", 1.5 if is_method else 4.5, "call")
            if draft.sort(node.value) != "array":
                yield draft.replace(node, f"{owner}.get({inside}, 0)", 3.2, "edge")
        case ast.Call():
            yield from _arguments(draft, node)


def _mix_up(name: str, other: str) -> str:
    """The kind of edit that puts one of these functions for the other."""
    if other in (name.replace("max", "min"), name.replace("min", "max")):
        return "extreme"
    if name.startswith("log") and other.startswith("log"):
        return "log_base"
    return "average" if {name, other} in ({"sum", "mean"}, {"sum", "average"}) else "function"


def _is_sibling(one: ast.Attribute, other: ast.Attribute) -> bool:
    return isinstance(one.value, ast.Name) and one.value.id == getattr(other.value, "id", None)


def _arguments(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    callee = (
        draft.source(node.func) if isinstance(node.func, ast.Name | ast.Attribute) else draft.atom(node.func)
    )
    plain, named = [draft.source(arg) for arg in node.args], [draft.source(arg) for arg in node.keywords]
    given = plain + named

    def call(arguments: list[str], cost: float, kind: str) -> TextEdit:
        return draft.replace(node, f"{callee}({', '.join(arguments)})", cost, kind)

    for at in range(len(given) if len(given) > 1 or isinstance(node.func, ast.Attribute) else 0):
        is_axis = given[at].partition("=")[0].strip() in AXIS_KEYWORDS
        kind = "range" if name == "range" else "axis" if is_axis else "arguments"
        yield call(given[:at] + given[at + 1 :], 2.1, kind)
    for at in range(1, len(plain)):
        yield call([*given[: at - 1], given[at], given[at - 1], *given[at + 1 :]], 2.1, "order")
    if len(plain) == 1 and not named and draft.sort(node.func) in ("collection", "array"):
        yield draft.replace(node, f"{callee}[{plain[0]}]", 1, "call")
    if name == "range" and len(plain) == 1:
        yield call(["1", *plain], 2.2, "range")
    if name == "sum" and len(sizes := [n for n in ast.walk(node) if _is_abs(n)]) == 1:  # another norm
        squares = draft.source(node).replace(draft.source(sizes[0]), f"{draft.source(sizes[0])} ** 2")
        yield draft.replace_loosely(node, f"{squares} ** 0.5", 2.4, "term")
    is_builtin = isinstance(node.func, ast.Name)
    if name in ("max", "min", "sorted") and is_builtin and len(plain) == 1 and "key=" not in "".join(named):
        if plain[0].endswith(".items()"):
            yield call([*given, "key=lambda pair: pair[1]"], 2, "option")
        elif isinstance(node.args[0], ast.Name | ast.Attribute | ast.Subscript):
            yield call([*given, f"key={plain[0]}.get"], 2 + (draft.sort(node.args[0]) == "array"), "option")
    for option in _OPTIONS.get(name, ()):
        if any(f"{keyword.arg}=" in option for keyword in node.keywords):
            continue
        if option not in _AXES:
            yield call([*given, option], 2.1, "option")
        elif draft.has_arrays and not is_builtin:
            yield call([*given, option], 2.1, "axis")
    omitted = _parameters(draft, node)[len(plain) :] or ["weights"] * (name in _TAKE_WEIGHTS)
    for parameter in omitted:
        if all(keyword.arg != parameter for keyword in node.keywords):
            for other, sort, cost in draft.variables(node.lineno):
                likeness = -0.8 if other.removeprefix("self.").startswith(parameter[0]) else 0.3
                cost += misfit(draft.sorts.get(parameter, sort), sort)
                yield call([*given, f"{parameter}={other}"], 2 + cost + likeness, "option")
    if not omitted and not is_builtin:
        for other in draft.unread:
            yield call([*plain, other, *named], 2.5, "option")
            yield call([*given, f"{other}={other}"], 2.5, "option")


def _is_abs(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and "abs" in (
        getattr(node.func, "attr", ""),
        getattr(node.func, "id", ""),
    )


def _parameters(draft: Draft, node: ast.Call) -> list[str]:
    """Of the student's own function or method."""
    match node.func, draft.owner:
        case ast.Attribute(value=ast.Name(id="self"), attr=name), ast.ClassDef(name=owner):
            return draft.signatures.get(f"{owner}.{name}", [])[1:]
    return draft.signatures.get(getattr(node.func, "id", ""), [])


def for_error(draft: Draft, error: BaseException, line: int) -> Iterator[TextEdit]:
    """For a name or an attribute that does not exist."""
    name, words = getattr(error, "name", None), re.findall(r"\w+", str(error)[:200])
    for node in draft.nodes:
        if isinstance(error, AttributeError) and isinstance(node, ast.Attribute):
            if node.lineno != line or node.attr not in ([name] if name else words):
                continue
            owner = draft.atom(node.value)
            close = difflib.get_close_matches(
                node.attr, dir(error.obj if name else _module(draft, owner)), 4, 0.55
            )
            others = [_RENAMED.get(node.attr, f"{{}}.{node.attr.lower()}").format(owner)]
            others += [plain for plain in [node.attr.rstrip("_")] if hasattr(builtins, plain)]
            for rank, other in enumerate(others + [f"{owner}.{attribute}" for attribute in close]):
                yield _everywhere(draft, node, other, 0.5 + 0.1 * rank)
        elif isinstance(error, NameError) and isinstance(node, ast.Name) and node.id == name:
            if node.lineno != line:
                continue
            known = [variable.name for variable in draft.variables(line)]
            close = difflib.get_close_matches(
                node.id, [*known, *sorted(draft.globals), *vars(builtins)], cutoff=0.6
            )
            close += [f"self.{node.id}"] * bool(draft.owner)
            close += [f"{module}.{node.id}" for module in (draft.numpy, draft.library("math")) if module]
            for rank, other in enumerate(dict.fromkeys(close + known)):
                yield _everywhere(draft, node, other, 0.5 + 0.05 * rank)
            if isinstance(draft.parents[node], ast.Attribute) and (
                indent := draft.indent(draft.tree.body[0])
            ):
                start = draft.offset(draft.tree.body[0].lineno)
                if node.id in _MODULES or node.id in ("math", "itertools", "collections", "random", "re"):
                    yield TextEdit(
                        0.4, "name", line, start, start, f"{indent}import {_MODULES.get(node.id, name)}\n"
                    )


def _module(draft: Draft, alias: str) -> object:
    """NumPy's error for a name that it has dropped does not say whose attribute was asked for."""
    return next((sys.modules.get(name) for name, known in draft.modules.items() if known == alias), None)


def _everywhere(draft: Draft, node: ast.expr, text: str, cost: float) -> TextEdit:
    """A wrong name is one mistake, however often it is written."""
    old = draft.source(node)
    same = [n for n in draft.nodes if isinstance(n, type(node)) and draft.source(n) == old]
    spans = sorted(map(draft.span, same))
    between = [draft.text[end:start] for (_, end), (start, _) in itertools.pairwise(spans)]
    line = min(n.lineno for n in same)
    return TextEdit(cost, "name", line, spans[0][0], spans[-1][1], text.join(["", *between, ""]))
