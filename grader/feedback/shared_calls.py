"""A task's known mistakes call the same right functions on the same values, so each call is made once."""

import ast
import contextlib
import functools
import inspect
from collections.abc import Callable
from typing import Any

from grader.data import wire
from grader.feedback.ties import TieBreaker
from grader.grading.suite import LoadedTask
from grader.source.definitions import names_used, statements_for

# By the arguments and the branches taken so far: the width of the next tie, or else the encoded answer.
Calls = dict[tuple[bytes, tuple[int, ...]], int | bytes]
_MAX_BYTES = 2**24  # for one task


class SharedCalls:
    """Of the tasks that it builds on. Being right, those keep nothing and leave their arguments alone."""

    def __init__(self, task: LoadedTask) -> None:
        upstream = task.assignment.upstream(task.id)
        # One that uses no other task is about as quick as looking it up.
        self.names = [each.target for each in upstream if each.uses and not (each.is_method or each.in_place)]
        self.calls: dict[str, Calls] = {}  # by the code that a function can reach
        self.room = _MAX_BYTES

    def install(self, scope: dict[str, Any], program: str, right: str, ties: TieBreaker) -> None:
        """In a mistake's module, for the functions that it has as the right module has them."""
        module = ast.parse(program if self.names else "")
        for name in self.names:
            code = _code_of(module, name)
            if code and code == _right_code(right, name) and inspect.isfunction(scope.get(name)):
                scope[name] = self.sharing(scope[name], self.calls.setdefault(f"{name} {code}", {}), ties)

    def sharing(self, function: Callable[..., Any], calls: Calls, ties: TieBreaker) -> Callable[..., Any]:
        @functools.wraps(function)
        def shared(*args: Any, **keywords: Any) -> Any:
            try:
                key = wire.encode([*args, keywords])
            except wire.CannotCarry:
                return function(*args, **keywords)
            start, taken = len(ties.widths), tuple[int, ...]()
            while isinstance(known := calls.get((key, taken)), int):
                taken += (ties.branch(known),)
            if known is not None:
                return wire.decode(known)
            del ties.widths[start:]  # the call meets those ties again
            answer = function(*args, **keywords)
            if self.room > 0 and wire.encodes_as([*args, keywords], key):
                with contextlib.suppress(wire.CannotCarry):
                    encoded, widths = wire.encode(answer), ties.widths[start:]
                    taken = tuple(at % width for at, width in zip(ties.path[start:], widths, strict=False))
                    calls.update({(key, taken[:at]): width for at, width in enumerate(widths)})
                    calls[key, taken] = encoded
                    self.room -= len(key) + len(encoded)
            return answer

        return shared


def _code_of(module: ast.Module, name: str) -> str:
    """Empty if it has a choice that lasts beyond one call."""
    statements = statements_for(module, [name])
    return "" if "either" in names_used(statements) else "".join(map(ast.dump, statements))


@functools.cache
def _right_code(source: str, name: str) -> str:
    return _code_of(ast.parse(source), name)
