"""Making a live function run other code."""

import types
from collections.abc import Callable
from typing import Any


def copy_of(function: types.FunctionType) -> types.FunctionType:
    code, defaults = function.__code__, function.__defaults__
    copy = types.FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _forward(*args: Any, _to: Any, **kwargs: Any) -> Any:
    return _to(*args, **kwargs)


def divert(function: types.FunctionType, to: Callable[..., Any]) -> None:
    """Change the function itself, so that default arguments, aliases and helper modules all follow."""
    function.__code__ = _forward.__code__.replace(co_freevars=function.__code__.co_freevars)
    function.__defaults__, function.__kwdefaults__ = None, {"_to": to}
