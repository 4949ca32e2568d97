"""Calls between two processes that do not trust each other. Values are copied; other objects stay at home.

Either end may call the other while it waits, so a function can be given a callback or a model.
"""

import builtins
import functools
import operator
import types
from collections import namedtuple
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from grader.data import wire

ROOT = 0  # the handle of the one object that an end offers from the start
_MAX_MESSAGE = 600
_MAX_FIELDS = 255
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul")


def _public(name: str) -> str:
    if type(name) is not str or name.startswith("_"):
        raise AttributeError(f"{name} is private")
    return name


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


# All that one end may do to the other's objects. Not comparing: one could claim to equal anything.
_SPECIAL: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "len": len,
    "iter": iter,
    "next": next,
    "str": str,
    **{name: getattr(operator, name) for name in ("getitem", "setitem", "contains", "neg", *_ARITHMETIC)},
    **{f"r{name}": _reflected(getattr(operator, name)) for name in _ARITHMETIC},
}
_OPERATIONS: dict[str, Callable[..., Any]] = _SPECIAL | {
    "getattr": lambda target, name: getattr(target, _public(name)),
    "setattr": lambda target, name, value: setattr(target, _public(name), value),
}
_HOLDS_CODE = (types.FrameType, types.CodeType, types.ModuleType, types.TracebackType)


class RemoteError(Exception):
    """One of a class that only the other end has."""


class Handle:
    """Stands for an object at the other end. It equals only itself."""

    __slots__ = ("_link", "_number")
    _link: "Link"
    _number: int

    def __getattr__(self, name: str) -> Any:
        return self._link.apply("getattr", self._number, _public(name))

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.apply("setattr", self._number, name, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object>"

    def __deepcopy__(self, memo: object) -> "Handle":
        return self


@functools.lru_cache(maxsize=256)
def _handle_class(name: str, specials: tuple[str, ...]) -> type[Handle]:
    """With only the special methods that the object has, so that NumPy does not take it for a sequence."""

    def forwarding(operation: str) -> Callable[..., Any]:
        return lambda self, /, *args, **kwargs: self._link.apply(operation, self._number, *args, **kwargs)

    methods = {f"__{special}__": forwarding(special) for special in specials if special in _SPECIAL}
    return type(name, (Handle,), {"__slots__": (), **methods})


class Link:
    """One end. `exchange` sends a message and returns the other end's next."""

    def __init__(
        self,
        exchange: Callable[[bytes], bytes],
        *,
        root: object = None,
        given: Collection[str] = (),
        scope: Mapping[str, Any] | None = None,
        writes_back: bool = False,
    ) -> None:
        self.exchange = exchange
        self.given = given  # classes that both ends define, whose instances are copied
        self.scope = {} if scope is None else scope  # where this end defines them
        self.writes_back = writes_back  # whether a caller learns what a call did to its arguments
        self.objects: list[Any] = [root]
        self.numbers: dict[int, int] = {}
        self.handles: dict[int, Handle] = {}

    @property
    def is_stateless(self) -> bool:
        """While only copies have crossed, an answer depends on nothing but its question."""
        return len(self.objects) == 1 and not self.handles

    def may_lend(self, value: object) -> bool:
        """The other end can call a lent object, and use its public attributes."""
        return not isinstance(value, _HOLDS_CODE)

    def apply(self, operation: str, number: int, /, *args: Any, **kwargs: Any) -> Any:
        message = wire.encode([operation, number, list(args), kwargs], self.describe)
        while True:
            kind, *content = wire.decode(self.exchange(message), self.rebuild)
            if kind == "return":
                value, changed = content
                for key, new in changed.items():
                    overwrite(args[key] if type(key) is int else kwargs[key], new)
                return value
            if kind == "raise":
                raise self.error_from(*content)
            message = self.perform(kind, *content)

    def answer(self, message: bytes) -> bytes:
        """The reply to a call that this end did not provoke."""
        return self.perform(*wire.decode(message, self.rebuild))

    def perform(self, operation: str, number: int, args: list[Any], kwargs: dict[str, Any]) -> bytes:
        try:
            arguments: dict[Any, Any] = dict(enumerate(args)) | kwargs if self.writes_back else {}
            before = {key: wire.encode(value, id) for key, value in arguments.items()}
            value = _OPERATIONS[operation](self.objects[number], *args, **kwargs)
            changed = {key: new for key, new in arguments.items() if wire.encode(new, id) != before[key]}
            return wire.encode(["return", value, changed], self.describe)
        except Exception as error:
            return wire.encode(["raise", *self.describe_error(error)])

    def describe_error(self, error: Exception) -> list[Any]:
        return [[kind.__name__ for kind in type(error).__mro__], str(error)[:_MAX_MESSAGE]]

    def error_from(self, names: list[str], message: str) -> Exception:
        """Of the same name, and of the nearest class that this end knows."""
        known = (self.scope.get(name) if name in self.given else vars(builtins).get(name) for name in names)
        base = next((k for k in known if isinstance(k, type) and issubclass(k, Exception)), RemoteError)
        kind: type[Exception] = base if base.__name__ == names[0] else type(names[0], (base,), {})
        try:
            return kind(message)
        except TypeError:  # it takes other arguments
            return RemoteError(f"{names[0]}: {message}")

    def describe(self, value: Any) -> list[Any]:
        """For what the codec cannot copy."""
        kind = type(value)
        if isinstance(value, Handle) and value._link is self:
            return ["yours", value._number]
        shared = next((base for base in kind.__mro__ if base.__name__ in self.given), None)
        if fields := getattr(shared, "__dataclass_fields__", None) or getattr(shared, "_fields", None):
            assert shared
            return ["copy", shared.__name__, {name: getattr(value, name) for name in fields}]
        if isinstance(value, tuple):
            return ["tuple", kind.__name__, list(getattr(kind, "_fields", ())), list(value)]
        if id(value) not in self.numbers:
            if not self.may_lend(value):
                raise TypeError(f"a {kind.__name__} cannot be passed to or from the student's code")
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        specials = [name for name in _SPECIAL if any(f"__{name}__" in vars(k) for k in kind.__mro__[:-1])]
        return ["mine", self.numbers[id(value)], kind.__name__, specials]

    def rebuild(self, description: list[Any]) -> Any:
        match description:
            case ["yours", int(number)] if 0 <= number < len(self.objects):
                return self.objects[number]
            case ["copy", str(name), dict(fields)] if name in self.given:
                return self.scope[name](**fields)
            case ["tuple", str(name), list(fields), list(items)]:
                return _tuple_class(name, tuple(fields))(*items) if fields else tuple(items)
            case ["mine", int(number), str(name), list(specials)]:
                if number not in self.handles:
                    handle = self.handles[number] = _handle_class(name, tuple(specials))()
                    object.__setattr__(handle, "_link", self)
                    object.__setattr__(handle, "_number", number)
                return self.handles[number]
        raise wire.Malformed("not a value")


@functools.lru_cache(maxsize=256)
def _tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields[:_MAX_FIELDS], rename=True)


def overwrite(old: Any, new: Any) -> None:
    """Repeat on the caller's argument what the other end did to its copy."""
    if type(old) is not type(new):
        return
    if isinstance(old, np.ndarray):
        old[...] = new
    elif isinstance(old, list | bytearray):
        old[:] = new
    elif isinstance(old, dict | set):
        old.clear()
        old.update(new)
    elif isinstance(old, tuple):
        for part, new_part in zip(old, new, strict=False):
            overwrite(part, new_part)
    elif type(old).__module__.startswith("pandas"):
        old.__init__(new)
