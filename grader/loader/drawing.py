"""Recognising a top-level statement that draws a plot and changes nothing else. In doubt, it is not one."""

import ast
import contextlib
import numbers
import re
import sys
import types
from collections.abc import Mapping
from typing import Any

LIBRARIES = {"matplotlib", "seaborn", "pylab"}
TABLE_PLOTS = {"plot", "hist", "boxplot", "plotting"}  # how pandas draws
_DRAWS = re.compile(
    r"\w*plots?|figure|gc[af]|add_\w+|hist|hist2d|barh?|pie|line|box|kde|scatter|errorbar|imshow|heatmap"
    r"|contourf?|fill_between|ax[hv]line|[hv]lines|legend|colorbar|grid|text|annotate|(sup)?title|axis|twin[xy]"
    r"|set|set_title|(set_)?[xy](label|lim|ticks|ticklabels|scale)|tick_params|tight_layout|despine|show"
)
# Methods of tables, arrays, text and containers that leave them as they were.
_READS = re.compile(
    r"groupby|mean|median|std|var|sum|min|max|count|size|corr|unique|value_counts|head|tail|dropna|isna|notna"
    r"|sort_values|sort_index|reset_index|unstack|astype|round|reshape|ravel|flatten|tolist|to_numpy|arange"
    r"|linspace|items|keys|values|format"
)
_BUILTINS = {"len", "range", "enumerate", "zip", "list", "sorted", "min", "max", "round", "str"}
_WRITING_OPTIONS = {None, "inplace", "out", "overwrite_input", "key"}  # None is `**options`
_SYNTAX = (
    *(
        ast.Expr,
        ast.Assign,
        ast.For,
        ast.Call,
        ast.keyword,
        ast.Name,
        ast.Attribute,
        ast.Subscript,
        ast.Slice,
    ),
    *(ast.Constant, ast.Tuple, ast.List, ast.Dict, ast.JoinedStr, ast.FormattedValue),
    *(ast.BinOp, ast.UnaryOp, ast.Compare, ast.expr_context, ast.operator, ast.unaryop, ast.cmpop),
)
_SIMPLE = (str, int, float, bool, range, types.NoneType)
_DATA = {"module", "ndarray", "DataFrame", "Series", "Index", "RangeIndex"}
_MAX_PARTS = 5000


def only_draws(statement: ast.stmt, scope: Mapping[str, Any]) -> bool:
    """Ask just before it runs, since it matters what its names hold then."""
    if "matplotlib" not in sys.modules or not isinstance(statement, ast.Expr | ast.Assign | ast.For):
        return False
    nodes = list(ast.walk(statement))
    if not all(_is_harmless(node, scope) for node in nodes):
        return False
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    values = [scope[name] for name in names if name in scope]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    with contextlib.suppress(Exception):  # a student's class can make any question raise
        return bool(attributes & TABLE_PLOTS or any(map(_is_artist, values))) and _are_inert(values)
    return False


def _is_harmless(node: ast.AST, scope: Mapping[str, Any]) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name)):
            return name in _BUILTINS and name not in scope
        case ast.Call(func=ast.Attribute(attr=name, value=owner)):
            if name == "set" and type(scope.get(getattr(owner, "id", ""))) is types.ModuleType:
                return False  # seaborn's settings
            return bool(_DRAWS.fullmatch(name) or _READS.fullmatch(name))
        case ast.Call():
            return False
        case ast.keyword(arg=option):
            return option not in _WRITING_OPTIONS
        case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
            return isinstance(context, ast.Load)
    return isinstance(node, _SYNTAX)


def _package(value: Any) -> str:
    name = vars(value).get("__name__") if type(value) is types.ModuleType else type(value).__module__
    return str(name).partition(".")[0]


def _is_artist(value: Any) -> bool:
    if _package(value) == "numpy" and type(value).__name__ == "ndarray" and value.size:  # a grid of axes
        value = value.flat[0]
    return _package(value) in LIBRARIES


def _are_inert(values: list[Any]) -> bool:
    """Whether reading them changes nothing. It may change an iterator, a `defaultdict` or any object."""
    pending = list(values)
    for value in pending:
        kind = type(value)
        if kind in (list, tuple, dict):
            if len(pending) + len(value) > _MAX_PARTS:
                return False
            pending += [*value, *value.values()] if kind is dict else value
        elif not (kind in _SIMPLE or _package(value) in LIBRARIES or _is_library_data(value)):
            return False
    return True


def _is_library_data(value: Any) -> bool:
    is_number = isinstance(value, numbers.Number)
    return _package(value) in ("numpy", "pandas") and (is_number or type(value).__name__ in _DATA)
