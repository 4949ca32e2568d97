"""Putting the solution's functions in place of the student's, for a sealed rerun."""

import types
from collections.abc import Collection
from typing import Any

from grader.probing.calls import module_from
from grader.probing.messages import Graft


def _forward(*args: Any, _to: Any, **kwargs: Any) -> Any:
    return _to(*args, **kwargs)


class Grafter:
    def __init__(self, graft: Graft) -> None:
        self.targets = graft.targets
        self.solution = vars(module_from(graft.source, "solution"))

    @property
    def functions(self) -> dict[str, Any]:
        return {target: self.solution[target] for target in self.targets if "." not in target}

    def apply(self, module: types.ModuleType, given: Collection[str]) -> None:
        scope = vars(module)
        # The student's code may test for the class of what it is handed.
        self.solution.update({name: scope[name] for name in given if isinstance(scope.get(name), type)})
        for name, function in self.functions.items():
            _redirect(scope.get(name), function)
            scope[name] = function
        for owner in {target.partition(".")[0] for target in self.targets if "." in target}:
            if isinstance(scope.get(owner), type):
                for name, method in vars(self.solution[owner]).items():
                    if not name.startswith("__"):
                        setattr(scope[owner], name, method)


def _redirect(old: object, new: Any) -> None:
    """Change the function itself, so that default arguments, aliases and helper modules all follow."""
    if type(old) is types.FunctionType and old is not new:
        old.__code__ = _forward.__code__.replace(co_freevars=old.__code__.co_freevars)
        old.__defaults__, old.__kwdefaults__ = None, {"_to": new}
