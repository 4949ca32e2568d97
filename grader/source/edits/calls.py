"""Edits to which function is called, and with what."""

import ast
import builtins
import difflib
import re
import sys
from collections.abc import Iterator

from grader.source.edits.draft import Draft, TextEdit, called_name, misfit
from grader.source.edits.operators import AXIS_KEYWORDS, REDUCTIONS

# Names that people mix up. Each may replace the others of its group, the earlier the likelier.
_GROUPS = """
    max min sum len | sum mean max min prod median | argmax argmin max min | log log2 log10 exp sqrt
    | sorted list set reversed tuple | unique sort argsort | append extend add | any all | floor ceil round
    | int round float abs | zeros ones | zeros_like ones_like | pop remove | std var mean | keys values items
    | maximum minimum | index count | sort reverse | cumsum sum | average sum | lower upper | size ndim
    | range enumerate | loc iloc | idxmax idxmin max | head tail | count size nunique sum | dot multiply outer
    | fit_transform transform | predict predict_proba | combinations permutations | vstack hstack | isna notna
    | tanh exp | issubset issuperset isdisjoint | union intersection difference | gt ge lt le
    | sqrt square abs | nsmallest nlargest | relu sigmoid tanh | softmax log_softmax
"""
_CONFUSED: dict[str, list[str]] = {}
for _group in map(str.split, _GROUPS.split("|")):
    for _name in _group:
        _CONFUSED.setdefault(_name, []).extend(other for other in _group if other != _name)

_AXES = ("axis=0", "axis=1", "axis=-1", "keepdims=True", "axis=1, keepdims=True", "axis=0, keepdims=True")
# Arguments that are often forgotten, each with the functions that take it.
_OPTIONS = {
    "dtype=float": "zeros ones empty array asarray full zeros_like empty_like ones_like full_like",
    "dtype=object": "zeros empty array full",
    "ddof=0": "std var",
    "ddof=1": "std var",
    "default=0": "max min",
    "reverse=True": "sorted sort",
    "ascending=False": "sort_values",
    "kind='stable'": "argsort",
    "normalize=True": "value_counts",
    "0": "get pop",
}
_USUAL_ALIASES = {"np": "numpy as np", "pd": "pandas as pd"}


def edits(draft: Draft, node: ast.expr) -> Iterator[TextEdit]:
    parent = draft.parents[node]
    is_called = isinstance(parent, ast.Call) and parent.func is node
    match node:
        case ast.Name() if is_called:
            yield from _other_functions(draft, node)
        case ast.Attribute():
            yield from _other_attributes(draft, node)
            if not is_called and node.attr in (*_CONFUSED, "copy"):
                yield draft.replace(node, f"{draft.source(node)}()", 1.2, "call")
        case ast.Subscript(ctx=ast.Load(), value=ast.Attribute() as method) if not draft.category(method):
            yield draft.replace(node, f"{draft.source(method)}({draft.source(node.slice)})", 1.5, "call")
        case ast.Call():
            yield from _fewer_or_swapped_arguments(draft, node)
            yield from _more_arguments(draft, node)
            yield from _with_repeats(draft, node)


def _other_functions(draft: Draft, node: ast.Name) -> Iterator[TextEdit]:
    for rank, other in enumerate(_CONFUSED.get(node.id, ())):
        if hasattr(builtins, other) or other in draft.facts.globals:
            kind = _mix_up(node.id, other)
            yield draft.replace(node, other, _cost(kind, rank), kind)
    if node.id in draft.facts.signatures:
        for other in draft.facts.signatures:
            if "." not in other:
                yield draft.replace(node, other, 2.6, "function")
    for other, category, cost in draft.variables(node.lineno):
        if category == "function":
            yield draft.replace(node, other, 1.5 + cost, "function")


def _other_attributes(draft: Draft, node: ast.Attribute) -> Iterator[TextEdit]:
    owner = draft.atom(node.value)
    for rank, other in enumerate(_CONFUSED.get(node.attr, ())):
        if other != "len":
            kind = _mix_up(node.attr, other)
            yield draft.replace(node, f"{owner}.{other}", _cost(kind, rank), kind)
            yield draft.replace_all(draft.copies_of(node), f"{owner}.{other}", _cost(kind, rank) + 0.7, kind)
    if isinstance(node.value, ast.Name) and owner not in draft.facts.modules.values():
        for other_node in draft.nodes:
            if isinstance(other_node, ast.Attribute) and draft.source(other_node.value) == owner:
                yield draft.replace(node, draft.source(other_node), 2.4, "variable")


def _mix_up(name: str, other: str) -> str:
    """The kind of edit that puts one of these functions for the other."""
    if other in (name.replace("max", "min"), name.replace("min", "max")):
        return "extreme"
    if {name, other} == {"square", "abs"}:
        return "square"
    if name.startswith("log") and other.startswith("log"):
        return "log_base"
    return "average" if {name, other} in ({"sum", "mean"}, {"sum", "average"}) else "function"


def _cost(kind: str, rank: int) -> float:
    """A changed sign can make up for `max` in place of `min`, so that is tried first."""
    return 0.9 if kind == "extreme" else 1.5 + 0.25 * rank


def _with_arguments(draft: Draft, node: ast.Call, arguments: list[str], cost: float, kind: str) -> TextEdit:
    return draft.replace(node, f"{draft.atom(node.func)}({', '.join(arguments)})", cost, kind)


def _fewer_or_swapped_arguments(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    arguments: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
    given = [draft.source(argument) for argument in arguments]
    owner = node.func.value if isinstance(node.func, ast.Attribute) else None
    is_method = owner is not None and draft.source(owner) not in draft.facts.modules.values()
    if len(given) > 1 or is_method:
        for at, argument in enumerate(arguments):
            kind = "range" if called_name(node) == "range" else "arguments"
            if isinstance(argument, ast.keyword) and argument.arg in AXIS_KEYWORDS:
                kind = "axis"
            yield _with_arguments(draft, node, given[:at] + given[at + 1 :], 2.1, kind)
    if len(node.keywords) > 1 and all(keyword.arg in AXIS_KEYWORDS for keyword in node.keywords):
        yield _with_arguments(draft, node, given[: len(node.args)], 2.1, "axis")
    for at in range(1, len(node.args)):
        swapped = [*given[: at - 1], given[at], given[at - 1], *given[at + 1 :]]
        yield _with_arguments(draft, node, swapped, 2.1, "order")
    if len(node.args) == len(given) == 1 and draft.category(node.func) in ("collection", "array"):
        yield draft.replace(node, f"{draft.atom(node.func)}[{given[0]}]", 1, "call")
    if called_name(node) == "abs" and len(node.args) == len(given) == 1:
        yield draft.replace_loosely(node, f"{draft.atom(node.args[0])} ** 2", 2.2, "square")
    if owner and called_name(node) == "sort" and not isinstance(draft.parents[node], ast.Expr):
        yield draft.replace(node, f"sorted({', '.join([draft.source(owner), *given])})", 1, "returns_none")


def _more_arguments(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    name, is_builtin = called_name(node), isinstance(node.func, ast.Name)
    given = [*map(draft.source, node.args), *map(draft.source, node.keywords)]

    def adding(option: str, cost: float, kind: str = "option") -> Iterator[TextEdit]:
        if not any(f"{keyword.arg}=" in option for keyword in node.keywords):
            yield _with_arguments(draft, node, [*given, option], cost, kind)

    for option, functions in _OPTIONS.items():
        if name in functions.split():
            yield from adding(option, 2.1, "spread" if option.startswith("ddof") else "option")
    if name in REDUCTIONS and draft.facts.has_arrays and not is_builtin:
        for option in _AXES:
            yield from adding(option, 2.1, "axis")
    if name in ("max", "min", "sorted", "sort") and len(node.args) < 2:
        yield from adding("key=lambda item: item[1]", 2.4)
        if node.args and draft.category(node.args[0]) != "array":
            yield from adding(f"key={draft.atom(node.args[0])}.get", 2)
    if name in ("DataFrame", "Series"):
        for table, category, _ in draft.variables(node.lineno):
            if category == "array":
                yield from adding(f"index={table}.index", 1.2)
    if name == "range" and len(given) == 1:
        yield _with_arguments(draft, node, ["1", *given], 2.2, "range")
    parameters = _parameters(draft, node)
    for parameter in parameters[len(node.args) :]:
        for other, category, cost in draft.variables(node.lineno):
            likeness = -0.8 if other.removeprefix("self.").startswith(parameter[0]) else 0.3
            cost += likeness + misfit(draft.facts.categories.get(parameter, category), category)
            yield from adding(f"{parameter}={other}", 2 + cost)
    if not parameters and not is_builtin:  # a library's, which may take what the function never uses
        for other in draft.unread:
            yield from adding(f"{other}={other}", 2.5)


def _with_repeats(draft: Draft, node: ast.Call) -> Iterator[TextEdit]:
    """`product` takes its length by name, so it cannot simply stand for its like."""
    if called_name(node) in ("permutations", "combinations") and len(node.args) == 2:
        items, length = map(draft.source, node.args)
        yield draft.replace(
            node, f"__import__('itertools').product({items}, repeat={length})", 1.6, "function"
        )


def _parameters(draft: Draft, node: ast.Call) -> list[str]:
    """Of the file's own function or method."""
    match node.func, draft.owner:
        case ast.Attribute(value=ast.Name(id="self"), attr=name), ast.ClassDef(name=owner):
            return draft.facts.signatures.get(f"{owner}.{name}", [])[1:]
        case ast.Name(id=name), _:
            return draft.facts.signatures.get(name, [])
    return []


def for_error(draft: Draft, error: BaseException, line: int) -> Iterator[TextEdit]:
    """For a name or an attribute that does not exist. It is one mistake, however often it is written."""
    for node in draft.nodes:
        if isinstance(node, ast.Attribute) and node.lineno == line and isinstance(error, AttributeError):
            for rank, other in enumerate(_attributes_meant(draft, node, error)):
                yield draft.replace_all(draft.copies_of(node), other, 0.5 + 0.1 * rank, "name")
        elif isinstance(node, ast.Name) and node.lineno == line and _is_to_blame(draft, node, error):
            for rank, other in enumerate(_names_meant(draft, node)):
                yield draft.replace_all(draft.copies_of(node), other, 0.5 + 0.05 * rank, "name")
            yield from _import(draft, node)


def _is_to_blame(draft: Draft, node: ast.Name, error: BaseException) -> bool:
    if isinstance(error, ImportError):  # what a failed import would have bound raises when it is used
        return node.id in draft.facts.globals and node.id not in draft.facts.modules.values()
    return isinstance(error, NameError) and node.id == error.name


def _attributes_meant(draft: Draft, node: ast.Attribute, error: AttributeError) -> list[str]:
    owner, holder = draft.atom(node.value), error.obj
    if not error.name:  # NumPy's error for a name that it has dropped gives that in its message alone
        modules = (module for module, alias in draft.facts.modules.items() if alias == owner)
        holder = sys.modules.get(next(modules, ""))
    if node.attr not in ([error.name] if error.name else re.findall(r"\w+", str(error)[:200])):
        return []
    close = [node.attr.lower(), *difflib.get_close_matches(node.attr, dir(holder), 4, 0.55)]
    plain = node.attr.rstrip("_")
    return ([plain] if hasattr(builtins, plain) else []) + [f"{owner}.{attribute}" for attribute in close]


def _names_meant(draft: Draft, node: ast.Name) -> list[str]:
    known = [variable.name for variable in draft.variables(node.lineno)]
    close = difflib.get_close_matches(node.id, [*known, *sorted(draft.facts.globals), *vars(builtins)])
    owners = [draft.facts.modules.get(module) for module in ("numpy", "math")]
    qualified = [f"{owner}.{node.id}" for owner in ["self" if draft.owner else None, *owners] if owner]
    return list(dict.fromkeys(close + qualified + known))


def _import(draft: Draft, node: ast.Name) -> Iterator[TextEdit]:
    first = draft.tree.body[0]
    indent, start = draft.indent(first), draft.offset(first.lineno)
    is_module = node.id in _USUAL_ALIASES or node.id in sys.stdlib_module_names
    if indent and is_module and isinstance(draft.parents[node], ast.Attribute):
        statement = f"{indent}import {_USUAL_ALIASES.get(node.id, node.id)}\n"
        yield TextEdit(0.4, "name", node.lineno, start, start, statement)
