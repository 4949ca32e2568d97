"""The student's end of the link to a test that runs outside."""

import contextlib
import enum
import importlib
import types
from collections.abc import Callable, Collection, Mapping, Set
from typing import Any, ClassVar

import numpy as np
from msgspec import Struct, msgpack

from grader.child.calls import watching
from grader.child.mirrors import Mirrors
from grader.child.remote import Link, lineage_of
from grader.child.surroundings import Surroundings
from grader.loader.unavailable import available
from grader.sandbox.faults import fault_of, scrubbed


class Turn(Struct, omit_defaults=True):
    """A message, with what the two ends have to tell each other besides."""

    message: bytes
    # From the test.
    watched: list[str] | None = None  # a new test begins, and calls of these tasks are to be noted
    seed: bytes | None = None  # a new case begins
    # From the student's code.
    printed: str = ""
    called: list[str] = []


encode_turn = msgpack.Encoder().encode
decode_turn = msgpack.Decoder(Turn).decode

SPECIALS: dict[str, Callable[..., Any]] = Link.specials | {
    "repr": repr,
    "bool": bool,
    "int": int,
    "float": float,
    "reversed": reversed,
}


def data_in(value: Any) -> Any:
    """The plain value of which this is a special kind, as a `defaultdict` is a dict. Or else None."""
    kind = type(value)
    if issubclass(kind, np.ndarray):
        return np.asarray(value)
    for base, bare in ((float, float.__float__), (int, int.__int__), (str, str.__str__)):
        if issubclass(kind, base):
            return bare(value)
    for container in (list, tuple, dict, set, frozenset):
        if issubclass(kind, container):
            return container(value)
    if issubclass(kind, Mapping | Set):
        return dict(value) if issubclass(kind, Mapping) else set(value)
    return None


def _attribute(owner: Any, name: str, module: str = "") -> Any:
    """`module` names another of the student's modules to look in."""
    return available(getattr(importlib.import_module(module) if module else owner, name))


class StudentEnd(Link):
    """It serves one test after another, and keeps nothing from one for the next."""

    specials: ClassVar = SPECIALS
    others: ClassVar = Link.others | {"getattr": _attribute, "data": data_in}
    passed_on = (Exception, SystemExit)

    def __init__(
        self,
        module: types.ModuleType,
        files: Collection[str],
        surroundings: Surroundings,
        stood_in: Collection[str],
    ) -> None:
        """`stood_in` grows as stand-ins run."""
        super().__init__(_no_callbacks, root=module, scope=vars(module))
        self.module, self.files, self.surroundings, self.stood_in = module, files, surroundings, stood_in
        self.begin([])

    def begin(self, watched: list[str]) -> None:
        self.objects, self.numbers = [self.module], {}
        self.mirrors, self.watched = Mirrors(is_provider=True), watched
        self.called: set[str] = set()

    def may_lend(self, value: object) -> bool:
        return True

    def may_reach(self, attribute: str) -> bool:
        return True

    def run(self, operation: str, subject: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        watch = watching(self.module, self.watched) if self.watched else contextlib.nullcontext(set[str]())
        with watch as called:
            try:
                return super().run(operation, subject, args, kwargs)
            finally:
                self.called |= called
                self.surroundings.after_case()

    def unpack(self, message: bytes) -> list[Any]:
        turn = decode_turn(message)
        if turn.watched is not None:
            self.begin(turn.watched)
        if turn.seed is not None:
            self.surroundings.before_case(turn.seed)
        return super().unpack(turn.message)

    def pack(self, *parts: Any) -> bytes:
        turn = Turn(super().pack(*parts), called=sorted({*self.called, *self.stood_in}))
        if self.surroundings.capture.kept:
            turn.printed = scrubbed(self.surroundings.printed, self.surroundings.capture.limit)
            self.surroundings.capture.kept = b""
        return encode_turn(turn)

    def describe_error(self, error: BaseException) -> tuple[Any, ...]:
        fault = fault_of(error, self.files)
        return lineage_of(type(error)), fault.message, msgpack.encode(fault)

    def describe(self, value: Any) -> list[Any]:
        """A subclass of a list, a number or an array crosses as one of those."""
        is_copied = isinstance(value, list | dict | set | frozenset | float | int | str | np.ndarray)
        if is_copied and not isinstance(value, enum.Enum):
            return ["data", data_in(value)]
        return super().describe(value)

    def rebuild(self, description: list[Any]) -> Any:
        return np.random.default_rng(0) if description[0] == "generator" else super().rebuild(description)


def _no_callbacks(message: bytes) -> bytes:
    raise AssertionError("a test that runs outside lends no object")
