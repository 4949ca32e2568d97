"""A function's parameters, each with its key in a case and the guesses at its values."""

import ast
import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.scaffold.guesses import guesses
from grader.scaffold.survey import Found

GENERATOR = "np.random.default_rng"


@dataclass
class Parameter:
    name: str
    key: str
    guesses: list[str]
    is_positional: bool
    argument: str  # the source that passes it


def parameters_of(step: Found | None, taken: set[str]) -> list[Parameter]:
    if step is None or not isinstance(step.node, ast.FunctionDef):
        return []
    signature, context = step.node.args, ast.unparse(step.owner or step.node)
    positional = signature.posonlyargs + signature.args
    defaults = [None] * (len(positional) - len(signature.defaults)) + signature.defaults
    pairs = list(zip(positional + signature.kwonlyargs, defaults + signature.kw_defaults, strict=True))
    is_static = "staticmethod" in map(ast.unparse, step.node.decorator_list)
    pairs = pairs[1:] if step.owner and not is_static else pairs
    are_lists = (
        sum(bool(re.match(r"(?i)list|sequence", ast.unparse(p.annotation or p))) for p, _ in pairs) > 1
    )
    parameters = []
    for parameter, default in pairs:
        options = guesses(parameter.arg, parameter.annotation, default, context)
        if are_lists:  # they are probably paired
            options.sort(key=lambda option: not option.endswith("max_size=rows))"))
        key = f"new_{parameter.arg}" if parameter.arg in taken else parameter.arg
        argument = key
        if "Generator" in ast.unparse(parameter.annotation or parameter) or parameter.arg == "rng":
            key, options = f"{key}_seed", ["draw(st.integers(0, 999))"]
            argument = f"{GENERATOR}({key})"
        is_positional = parameter in positional and not default
        parameters.append(Parameter(parameter.arg, key, options, is_positional, argument))
    return parameters


def call_of(name: str, parameters: list[Parameter], inputs: dict[str, str]) -> str:
    passed = [
        p.argument if p.is_positional else f"{p.name}={p.argument}" for p in parameters if p.key in inputs
    ]
    return f"{name}({', '.join(passed)})"


def likeliest(sizes: list[int]) -> Iterator[tuple[int, ...]]:
    """Every choice of one index for each size, those with the smallest sum first."""
    while math.prod(sizes) > 100_000:
        sizes = [size - (size == max(sizes)) for size in sizes]
    return iter(sorted(itertools.product(*map(range, sizes)), key=sum))
