"""Calls between two processes that do not trust each other. Values are copied; other objects stay at home.

Either end may call the other while it waits, so a function can be given a callback or a model.
"""

import builtins
import functools
import operator
import sys
import types
from collections import namedtuple
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar, cast

from grader.child.mirrors import Mirrors, Shared
from grader.data import wire

ROOT = 0  # the handle of the one object that an end offers from the start
_MAX_MESSAGE = 600  # characters of an exception's
_MAX_FIELDS, _MAX_LINEAGE = 255, 20  # the other end chooses both, and this end makes classes from them
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul")
_LIBRARIES = {"numpy", "pandas", "scipy", "sklearn", "json", "decimal", "statistics", "dataclasses"}


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


# All that one end may do to the other's objects. Not comparing: one could claim to equal anything.
_SPECIAL: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "len": len,
    "iter": iter,
    "next": next,
    "str": str,
    "instancecheck": _reflected(isinstance),
    **{name: getattr(operator, name) for name in ("getitem", "setitem", "contains", "neg", *_ARITHMETIC)},
    **{f"r{name}": _reflected(getattr(operator, name)) for name in _ARITHMETIC},
}
_HOLDS_CODE = (types.FrameType, types.CodeType, types.ModuleType, types.TracebackType)


class RemoteError(Exception):
    """One of a class that only the other end has."""


class Handle:
    """Stands for an object at the other end. It equals only itself."""

    __slots__ = ("_link", "_number")
    _link: "Link"
    _number: int

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance(node, Node)` holds, where both ends define a plain class of that name."""
        own = self._link.scope.get(type(self).__name__)
        is_plain = type(own) is type and not any(map(_class_named, map(_name_of, own.__mro__[:-1])))
        return cast(type, own) if is_plain else type(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # libraries look for such names, and must not be given the other end's
            raise AttributeError(name)
        return self._link.apply("getattr", self._number, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.apply("setattr", self._number, name, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object>"

    def __deepcopy__(self, memo: object) -> "Handle":
        return self


@functools.lru_cache(maxsize=256)
def _handle_class(name: str, specials: tuple[str, ...], base: type[Handle]) -> type[Handle]:
    """With only the special methods that the object has, so that NumPy does not take it for a sequence."""

    def forwarding(operation: str) -> Callable[..., Any]:
        return lambda self, /, *args, **kwargs: self._link.apply(operation, self._number, *args, **kwargs)

    methods = {f"__{special}__": forwarding(special) for special in specials}
    return type(name, (base,), {"__slots__": (), **methods})


class Link:
    """One end. `exchange` sends a message and returns the other end's next."""

    specials: ClassVar = _SPECIAL
    others: ClassVar[dict[str, Callable[..., Any]]] = {"getattr": getattr, "setattr": setattr}
    handle_base: ClassVar = Handle
    passed_on: ClassVar[tuple[type[BaseException], ...]] = (Exception,)

    def __init__(
        self,
        exchange: Callable[[bytes], bytes],
        *,
        root: object = None,
        given: Collection[str] = (),
        scope: Mapping[str, Any] | None = None,
        mirrors: Mirrors | None = None,
    ) -> None:
        self.exchange = exchange
        self.given = given  # classes that both ends define, whose instances are copied
        self.scope = {} if scope is None else scope  # where this end defines them
        self.mirrors = mirrors  # without them, a change to a copy stays at the end that made it
        self.objects: list[Any] = [root]
        self.numbers: dict[int, int] = {}
        self.handles: dict[int, Handle] = {}
        self.decode = wire.decoder(self.rebuild)

    @property
    def is_stateless(self) -> bool:
        """While only copies have crossed, an answer depends on nothing but its question."""
        return len(self.objects) == 1 and not self.handles and self.mirrors is None

    def may_lend(self, value: object) -> bool:
        """The other end can call a lent object, and use its public attributes."""
        return not isinstance(value, _HOLDS_CODE)

    def may_reach(self, attribute: str) -> bool:
        return type(attribute) is str and not attribute.startswith("_")

    def apply(self, operation: str, number: int, /, *args: Any, **kwargs: Any) -> Any:
        message = self.pack(operation, number, args, tuple(kwargs.items()))
        while True:
            kind, *content = self.unpack(self.exchange(message))
            if kind == "return":
                return content[0]
            if kind == "raise":
                raise self.error_from(*content)
            message = self.perform(kind, *content)

    def answer(self, message: bytes) -> bytes:
        """The reply to a call that this end did not provoke."""
        return self.perform(*self.unpack(message))

    def perform(self, operation: str, number: int, args: Any, kwargs: Any) -> bytes:
        try:
            if operation in ("getattr", "setattr") and not self.may_reach(args[0]):
                raise AttributeError(f"{args[0]} is private")
            return self.pack("return", self.run(operation, self.objects[number], args, dict(kwargs)))
        except self.passed_on as error:
            return self.pack("raise", *self.describe_error(error))

    def run(self, operation: str, subject: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        return (self.specials.get(operation) or self.others[operation])(subject, *args, **kwargs)

    def pack(self, *parts: Any) -> bytes:
        if self.mirrors is None:
            return wire.encode([None, *parts], self.describe)
        return wire.encode([self.mirrors.changes(), *map(self.mirrors.share, parts)], self.describe)

    def unpack(self, message: bytes) -> list[Any]:
        match self.decode(message):
            case [_, str(), _, *_] as parts:
                if self.mirrors:
                    self.mirrors.settle()
                return list(parts[1:])
        raise wire.Malformed("not a message")

    def describe_error(self, error: BaseException) -> tuple[Any, ...]:
        return lineage_of(type(error)), str(error)[:_MAX_MESSAGE]

    def error_from(self, lineage: tuple[str, ...], message: str, *details: Any) -> BaseException:
        try:
            return _error_class(lineage, self.scope)(message)
        except TypeError:  # it takes other arguments
            return RemoteError(f"{lineage[0]}: {message}")

    def describe(self, value: Any) -> list[Any]:
        """For what the codec cannot copy."""
        kind = type(value)
        if kind is Shared:
            return ["shared", value.number, value.content]
        if isinstance(value, type) and issubclass(value, Exception):
            return ["error", lineage_of(value)]
        if isinstance(value, Handle) and value._link is self:
            return ["yours", value._number]
        given = next((base for base in kind.__mro__ if base.__name__ in self.given), None)
        fields = getattr(given, "__dataclass_fields__", None) or getattr(given, "_fields", None)
        if given and fields:
            return ["copy", given.__name__, {name: getattr(value, name) for name in fields}]
        if isinstance(value, tuple):
            return ["tuple", kind.__name__, list(getattr(kind, "_fields", ())), list(value)]
        if id(value) not in self.numbers:
            if not self.may_lend(value):
                raise TypeError(f"a {kind.__name__} cannot be passed to or from the student's code")
            self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        members = set[str]().union(*map(vars, kind.__mro__[:-1]))
        specials = [name for name in self.specials if f"__{name}__" in members]
        return ["mine", self.numbers[id(value)], kind.__name__, specials]

    def rebuild(self, description: list[Any]) -> Any:
        match description:
            case ["shared", int(number), content] if self.mirrors:
                return self.mirrors.receive(number, content)
            case ["error", tuple(lineage)]:
                return _error_class(lineage, self.scope)
            case ["yours", int(number)] if 0 <= number < len(self.objects):
                return self.objects[number]
            case ["copy", str(name), dict(fields)] if name in self.given:
                return self.scope[name](**fields)
            case ["tuple", str(name), list(fields), list(items)]:
                return _tuple_class(name, tuple(fields))(*items) if fields else tuple(items)
            case ["mine", int(number), str(name), list(specials)]:
                return self.handle(number, name, specials)
        raise wire.Malformed("not a value")

    def handle(self, number: int, name: str, specials: list[str]) -> Handle:
        if number not in self.handles:
            known = tuple(special for special in specials if special in self.specials)
            handle = self.handles[number] = _handle_class(name, known, self.handle_base)()
            object.__setattr__(handle, "_link", self)
            object.__setattr__(handle, "_number", number)
        return self.handles[number]


@functools.lru_cache(maxsize=256)
def _tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields[:_MAX_FIELDS], rename=True)


def _name_of(kind: type) -> str:
    """With its module, if the other end may know the class by that."""
    is_known = str(kind.__module__).partition(".")[0] in _LIBRARIES
    return f"{kind.__module__}.{kind.__name__}" if is_known else kind.__name__


def _class_named(name: str) -> type | None:
    """One of Python's or of a well-known library's. Nothing is imported for it."""
    module, _, own = name.rpartition(".")
    home: types.ModuleType | None = builtins
    if module:
        home = sys.modules.get(module) if module.partition(".")[0] in _LIBRARIES else None
    found = vars(home).get(own) if home else None
    return found if isinstance(found, type) else None


def lineage_of(kind: type) -> tuple[str, ...]:
    return tuple(map(_name_of, kind.__mro__))


def _error_class(lineage: tuple[str, ...], scope: Mapping[str, Any] | None = None) -> type[Exception]:
    """The class itself if this end has it, or else one of that name which derives from the nearest known."""
    lineage = lineage[:_MAX_LINEAGE]
    if not lineage:
        return RemoteError
    known = _class_named(lineage[0]) or (scope or {}).get(lineage[0])
    if isinstance(known, type) and issubclass(known, Exception):
        return known
    return _subclass(lineage[0].rpartition(".")[2], cast(Any, _error_class(lineage[1:], scope)))


@functools.lru_cache(maxsize=256)
def _subclass(name: str, base: type[Exception]) -> type[Exception]:
    return type(name, (base,), {})
