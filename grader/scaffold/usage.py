"""What a task's code does with its arguments, as far as that bears on which inputs are fair."""

import ast
import random

import numpy as np

_CHOOSERS = {"argmax", "argmin", "argsort", "argpartition", "idxmax", "idxmin", "most_common", "sort_values"}
_DRAWS = {
    *dir(np.random.Generator),
    *dir(np.random.RandomState),
    *dir(random.Random),
    "randperm",
    "rand_like",
}
_DRAWS -= {"seed", "power", "f", "bytes", "spawn", "__init__"}
_SOLVERS = {
    "solve",
    "inv",
    "pinv",
    "lstsq",
    "eig",
    "eigh",
    "eigvalsh",
    "svd",
    "qr",
    "cholesky",
    "det",
    "slogdet",
}


class Usage:
    def __init__(self, functions: list[ast.stmt], own_names: set[str]) -> None:
        self.nodes = [node for function in functions for node in ast.walk(function)]
        calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        self.calls = [(ast.unparse(call.func).rpartition(".")[2], call) for call in calls]
        self.own_names = own_names

    @property
    def tie_places(self) -> int:
        """How many of its calls leave a tie to a library."""
        return sum(
            name in _CHOOSERS or any(each.arg == "key" for each in call.keywords) for name, call in self.calls
        )

    @property
    def draws(self) -> set[str]:
        """The methods by which it draws random numbers."""
        return {name for name, call in self.calls if name in _DRAWS - self.own_names and not _is_math(call)}

    @property
    def solves_equations(self) -> bool:
        """Then a matrix with more rows than columns has to stay so."""
        return any(name in _SOLVERS for name, _ in self.calls)

    @property
    def reads_positions(self) -> bool:
        """As `point[1]` does, so that a longer argument would pass unnoticed."""
        for node in self.nodes:
            if isinstance(node, ast.Subscript) and not ast.unparse(node.value).endswith("shape"):
                for index in node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]:
                    least = 2 if isinstance(index, ast.Slice) else 1
                    numbers = [each.value for each in ast.walk(index) if isinstance(each, ast.Constant)]
                    is_plain = isinstance(index, ast.Slice | ast.Constant)
                    if is_plain and any(type(number) is int and number >= least for number in numbers):
                        return True
        return any(name == "cross" for name, _ in self.calls)

    def only_counts(self, parameter: str) -> bool:
        """Whether it stands only in `range(parameter)`, and so bounds nothing."""
        spellings = (parameter, f"self.{parameter}")
        ranges = [call.args[0] for name, call in self.calls if name == "range" and len(call.args) == 1]
        stored = [
            value
            for node in self.nodes
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).startswith(("self.", "(self."))
            for value in getattr(node.value, "elts", [node.value])
        ]
        reads = [
            node
            for node in self.nodes
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
            if ast.unparse(node) in spellings and node not in stored
        ]
        return bool(reads) and all(node in ranges for node in reads)


def _is_math(call: ast.Call) -> bool:
    return ast.unparse(call.func).startswith("math.")
