"""An assignment's modules as checks see them: one namespace, in which a name leads to its own module."""

import types
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any


def namespace_of(
    modules: Mapping[str, types.ModuleType], definitions: Mapping[str, Sequence[str]]
) -> types.ModuleType:
    """`modules` are by file, and `definitions` gives the names of the tasks in each file that has any."""
    if len(modules) == 1:
        return next(iter(modules.values()))
    homes = {name: modules[file] for file, names in definitions.items() for name in names}
    files = sorted(modules, key=lambda file: file not in definitions)
    return _Namespace(_Scope([modules[file] for file in files], homes))


class _Scope(ChainMap[str, Any]):
    """A task's name means the task. Any other name is taken from the first module that has it."""

    def __init__(self, modules: list[types.ModuleType], homes: dict[str, types.ModuleType]) -> None:
        super().__init__(*map(vars, modules))
        self.modules, self.homes = modules, homes

    def home(self, name: str) -> types.ModuleType:
        holders = (module for module in self.modules if name in vars(module))
        return self.homes.get(name) or next(holders, self.modules[0])

    def __getitem__(self, name: str) -> Any:
        return vars(self.home(name))[name]

    def __contains__(self, name: object) -> bool:
        return name in vars(self.home(str(name)))

    def __iter__(self) -> Iterator[str]:
        return (name for name in super().__iter__() if name in self)

    def __setitem__(self, name: str, value: Any) -> None:
        vars(self.home(name))[name] = value

    def __delitem__(self, name: str) -> None:
        del vars(self.home(name))[name]


class _Namespace(types.ModuleType):
    __slots__ = ("_scope",)
    _scope: _Scope

    def __init__(self, scope: _Scope) -> None:
        super().__init__(scope.modules[0].__name__)
        object.__setattr__(self, "_scope", scope)

    @property
    def __dict__(self) -> _Scope:  # type: ignore[override]
        return self._scope

    def __dir__(self) -> list[str]:
        return list(self._scope)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._scope.home(name), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._scope.home(name), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._scope.home(name), name)
