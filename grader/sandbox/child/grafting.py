"""Putting the solution's functions in place of the student's, for a sealed rerun."""

import inspect
import numbers
import types
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from grader.sandbox.child.calls import module_from
from grader.sandbox.child.messages import Graft


def _forward(*args: Any, _to: Any, **kwargs: Any) -> Any:
    return _to(*args, **kwargs)


class Grafter:
    def __init__(self, graft: Graft) -> None:
        self.graft = graft
        self.solution = vars(module_from(graft.source, "solution"))
        self.functions = {
            name: self.offered(self.solution[name]) for name in graft.targets if "." not in name
        }

    def offered(self, function: Callable[..., Any], own: object = None) -> Callable[..., Any]:
        """The solution's function, taking arguments by the names that the student's `own` gives them."""
        names = list(inspect.signature(function).parameters)
        own_names = list(inspect.signature(own).parameters) if type(own) is types.FunctionType else []
        renamed = dict(zip(own_names, names, strict=False)) | dict(zip(names, names, strict=True))

        def call(*args: Any, **kwargs: Any) -> Any:
            known = {renamed[key]: value for key, value in kwargs.items() if key in renamed}
            answer = function(*args[: len(names)], **known)
            return answer if self.graft.types == "own" else _CONVERSIONS[self.graft.types](answer)

        return call

    def apply(self, module: types.ModuleType, given: Collection[str]) -> None:
        scope = vars(module)
        # The student's code may test for the class of what it is handed.
        self.solution.update({name: scope[name] for name in given if isinstance(scope.get(name), type)})
        for name, preset in self.functions.items():
            if (own := scope.get(name)) is not preset:
                scope[name] = self.offered(self.solution[name], own)
                _redirect(own, scope[name])
        for owner in {target.partition(".")[0] for target in self.graft.targets if "." in target}:
            if isinstance(own_class := scope.get(owner), type):
                for name, method in vars(self.solution[owner]).items():
                    if not name.startswith("_"):
                        setattr(own_class, name, self.offered(method, getattr(own_class, name, None)))
                    elif not name.startswith("__"):
                        setattr(own_class, name, method)


def _in_plain_types(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_in_plain_types, value))
    if type(value) in (set, frozenset):
        return frozenset(value) if type(value) is set else set(value)
    return value.tolist() if isinstance(value, np.ndarray) else value


def _in_numpy_types(value: Any) -> Any:
    if type(value) is list and all(isinstance(item, numbers.Real) for item in value):
        return np.array(value)
    if type(value) in (list, tuple):
        return type(value)(map(_in_numpy_types, value))
    return np.array(value)[()] if type(value) in (int, float) else value


_CONVERSIONS = {"plain": _in_plain_types, "numpy": _in_numpy_types}


def _redirect(old: object, new: Any) -> None:
    """Change the function itself, so that default arguments, aliases and helper modules all follow."""
    if type(old) is types.FunctionType:
        old.__code__ = _forward.__code__.replace(co_freevars=old.__code__.co_freevars)
        old.__defaults__, old.__kwdefaults__ = None, {"_to": new}
