"""What a task's code does with its arguments, as far as that bears on which inputs are fair."""

import ast
import random
from collections.abc import Collection, Iterable

import numpy as np

# The calls whose ties the bank tries in every way, besides those that take a `key`.
_CHOOSERS = {"argmax", "argmin", "nanargmax", "nanargmin", "argsort", "argpartition", "most_common"}
_CHOOSERS |= {"idxmax", "idxmin", "nlargest", "nsmallest", "sort_values", "value_counts", "mode"}
_SOLVERS = {"solve", "inv", "pinv", "lstsq", "det", "slogdet"}
_FACTORISERS = {"eig", "eigh", "eigvalsh", "svd", "qr", "cholesky"}
_GENERATORS_METHODS = {*dir(np.random.Generator), *dir(np.random.RandomState), *dir(random.Random)}
# With PyTorch's, and without those that draw nothing or whose names mostly mean something else.
_DRAWS = (_GENERATORS_METHODS | {"randperm", "rand_like"}) - {
    "seed",
    "spawn",
    "__init__",
    "power",
    "f",
    "bytes",
}


class Usage:
    def __init__(self, functions: Iterable[ast.AST], own_names: Collection[str]) -> None:
        nodes = [node for function in functions for node in ast.walk(function)]
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        names = {_name_of(call) for call in calls if not ast.unparse(call.func).startswith("math.")}

        # How many of its calls leave a tie to a library.
        self.tie_places = sum(map(_breaks_ties, calls))
        # The methods by which it draws random numbers.
        self.draws = names.intersection(_DRAWS).difference(own_names)
        # Then a matrix with more rows than columns has to stay so.
        self.solves_equations = bool(names & (_SOLVERS | _FACTORISERS))
        # As `point[1]` does, so that a longer argument would pass unnoticed.
        self.reads_positions = "cross" in names or any(map(_reads_a_position, nodes))


def _name_of(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _breaks_ties(call: ast.Call) -> bool:
    return _name_of(call) in _CHOOSERS or any(keyword.arg == "key" for keyword in call.keywords)


def _reads_a_position(node: ast.AST) -> bool:
    """`x[0]`, `x[-1]` and `x[1:]` suit any length, unlike `x[1]` and `x[:2]`."""
    if not isinstance(node, ast.Subscript) or ast.unparse(node.value).endswith("shape"):
        return False
    indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    for index in indices:
        if isinstance(index, ast.Slice | ast.Constant):
            least = 2 if isinstance(index, ast.Slice) else 1
            numbers = [each.value for each in ast.walk(index) if isinstance(each, ast.Constant)]
            if any(type(number) is int and number >= least for number in numbers):
                return True
    return False
