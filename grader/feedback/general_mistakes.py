"""Wrong programs that can be made from any solution: one that ignores an argument, or misses an item."""

import ast
import functools
from dataclasses import dataclass

from grader.authoring.mistakes import Mistake
from grader.course.config import TaskConfig
from grader.source.definitions import find_function

GENERAL = "general."
# Arguments that are as long as the first sequence are taken to run alongside it, as labels do with rows.
_SHORTEN = """
def _shortened(*values):
    sizes = [len(v) if isinstance(v, (list, tuple, str)) or getattr(v, "ndim", 0) else 0 for v in values]
    size = next(filter(None, sizes), 0)
    return [value[slice(*({bounds}))] if 0 < own == size else value for value, own in zip(values, sizes)]
"""
_parsed = functools.cache(ast.parse)


@dataclass(frozen=True, kw_only=True)
class Slip(Mistake):
    """The solution, with statements at the top of one function."""

    target: str
    statements: str

    def program(self, solution: str) -> str:
        module = ast.parse(solution)
        function = find_function(module, self.target)
        assert function
        function.body[:0] = _parsed(self.statements).body
        return ast.unparse(module)


def ignored_arguments(solution: str, task: TaskConfig) -> list[Slip]:
    """For each optional argument, of a method's constructor too where the method makes the model."""
    owner = task.target.rpartition(".")[0]
    mistakes: dict[str, Slip] = {}
    for target in [task.target, *([f"{owner}.__init__"] if owner and not task.needs else [])]:
        if function := find_function(_parsed(solution), target):
            given = function.args
            optional = [*zip(given.args[::-1], given.defaults[::-1], strict=False)][::-1]
            for parameter, default in [*optional, *zip(given.kwonlyargs, given.kw_defaults, strict=True)]:
                name = parameter.arg
                if default and name not in mistakes:
                    hint = f"Your answers are those for the default `{name}`, whatever is passed."
                    reset = f"{name} = {ast.unparse(default)}"
                    id = f"{GENERAL}ignores_{name}"
                    mistakes[name] = Slip(task.id, id, hint, {}, target=target, statements=reset)
    return list(mistakes.values())


def missed_items(solution: str, task: TaskConfig) -> list[Slip]:
    function = find_function(_parsed(solution), task.target)
    names = [parameter.arg for parameter in function.args.args["." in task.target :]] if function else []
    return [
        Slip(
            task.id,
            f"{GENERAL}skips_{end}",
            f"Your answers match the right ones for the input without its {end} item or row. "
            f"Check where your loop or slice {verb}.",
            {},
            target=task.target,
            statements=shortening(names, f"{part} if size > 1 or either(True, False) else [None]"),
        )
        for end, verb, part in [("first", "starts", "[1, None]"), ("last", "ends", "[-1]")]
        if names
    ]


def shortening(names: list[str], bounds: str) -> str:
    """Statements that slice these variables. `bounds` gives the arguments of `slice`, and may use `size`."""
    listed = "".join(f"{name}, " for name in names)
    return f"{_SHORTEN.format(bounds=bounds)}\n[{listed}] = _shortened({listed})"
