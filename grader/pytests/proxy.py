"""The link through which a test in the grader's process uses the student's code. It believes nothing.

Data is copied, and the student's objects stay where they are. A test that needs more runs inside: the link
notes why in `obstacle`, when the test is first run on the solution.
"""

import types
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar, NoReturn

import msgspec
import numpy as np
import pytest
from msgspec import MsgspecError, msgpack

from grader.child.mirrors import Mirrors, Shared
from grader.child.pytest_proxy import SPECIALS, Turn, decode_turn, encode_turn
from grader.child.remote import ROOT, Handle, Link
from grader.data import wire
from grader.pytests.call_log import CallLog, Exchange
from grader.sandbox.channel import ProcessLost, forgery
from grader.sandbox.messages import Fault

_READING = ("len", "iter", "next", "reversed", "getitem", "str", "repr", "call")  # all a sealed one allows
_SAME_PLACE = ("iter", "next", "reversed", "getitem")  # an item comes from where its container did
_MAX_PRINTED = 2**16
_MANY_MESSAGES = 300  # in one case. They take longer than a process of the test's own does


class Lost(pytest.fail.Exception):  # type: ignore[name-defined,misc]
    """The student's process is gone. The test has failed, even if it catches this."""


class StudentObject(Handle):
    """It is never shown the data that it is compared with."""

    __slots__ = ()
    _link: "StudentLink"

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        if self._link.of_imports:  # before that, it is pytest that looks, in search of tests
            self._link.note_obstacle("it looks at the class of one of the student's objects")
        return type(self)

    def __eq__(self, other: object) -> Any:
        if self is other:
            return True
        if issubclass(type(other), Handle):
            self._link.note_obstacle("it compares two of the student's objects")
            return False
        data = self._link.apply("data", self._number)
        return NotImplemented if data is None or issubclass(type(data), Handle) else data == other

    __hash__ = Handle.__hash__

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        self._link.refuse("it copies one of the student's objects")

    def __deepcopy__(self, memo: object) -> NoReturn:
        self.__reduce_ex__(None)


class StudentModule(types.ModuleType):
    def __init__(self, link: "StudentLink", name: str) -> None:
        super().__init__(name)
        vars(self)["__link__"] = link

    def __getattr__(self, name: str) -> Any:
        link: StudentLink = vars(self)["__link__"]
        if name == "__all__":
            return link.public_names.get(self.__name__, [])
        if name.startswith("__"):
            raise AttributeError(name)
        if f"{self.__name__}.{name}" in link.public_names:
            return link.module(f"{self.__name__}.{name}")
        if self.__name__ == link.main_module:
            return link.apply("getattr", ROOT, name)
        return link.apply("getattr", ROOT, name, self.__name__)

    def __setattr__(self, name: str, value: Any = None) -> None:
        vars(self)["__link__"].refuse("it changes the student's module")

    __delattr__ = __setattr__


def _is_sealed(number: int) -> bool:
    return number < 0


def _unsealed(number: int) -> int:
    return ~number if _is_sealed(number) else number


class StudentLink(Link):
    """For one run of one test.

    A *place* is where a value comes from, such as `predict()` or `weights`. An object that comes from a place
    where the solution gives data is *sealed*: it can be read, but is told nothing, so that it cannot agree
    with whatever the test expects. Its handle has the number `~n` for the other end's `n`.
    """

    specials: ClassVar = SPECIALS
    handle_base: ClassVar = StudentObject

    def __init__(
        self,
        send: Callable[[bytes], bytes],
        main_module: str,
        public_names: Mapping[str, list[str]],
        object_places: Collection[str] | None,
        watched: list[str],
    ) -> None:
        """`public_names` are by module. `object_places` are the solution's, or None if this is it."""
        self.copies = Mirrors(is_provider=False)
        super().__init__(self.converse, mirrors=self.copies)
        self.send, self.main_module, self.public_names = send, main_module, public_names
        self.object_places = object_places or ()
        self.is_solution = object_places is None
        self.seen_places: set[str] = set()
        self.turn = Turn(b"", watched=watched, seed=b"import")  # what goes with the next message
        self.log = CallLog(main_module)
        self.of_imports: CallLog | None = None  # what was asked before the first case
        self.current = Exchange("", ROOT, "")
        self.places: dict[int, str] = {}
        self.methods: dict[tuple[int, str], Handle] = {}  # by object and name, so a call is one message
        self.attributes: set[int] = set()  # of objects that are not sealed, whose methods may be called
        self.lost: Fault | None = None
        self.obstacle = ""
        self.called: list[str] = []
        self.printed = ""
        self.messages = 0

    def module(self, name: str) -> StudentModule:
        return StudentModule(self, name)

    def start_case(self, case: bytes) -> None:
        self.of_imports = self.of_imports or self.log
        self.log = self.of_imports.branch()
        self.turn.seed = case
        self.printed = ""
        self.messages = self.copies.own_changes = 0

    def note_obstacle(self, reason: str) -> None:
        self.obstacle = self.obstacle or reason

    def refuse(self, reason: str) -> NoReturn:
        self.note_obstacle(reason)
        raise TypeError(f"this test cannot go on, since {reason}")

    def note_changes(self) -> None:
        """The copy would change too, but not what shares its memory."""
        if self.is_solution and self.copies.has_changes():
            self.note_obstacle("it changes values in place that the student's code has too")

    def apply(self, operation: str, number: int, /, *args: Any, **kwargs: Any) -> Any:
        if operation == "getattr" and (number, args[0]) in self.methods:
            return self.methods[number, args[0]]
        if operation == "setattr":
            self.methods.clear()
        is_told = operation in ("call", "setattr") and (args or kwargs)
        if is_told and _is_sealed(number) and number not in self.attributes:
            raise TypeError(f"the test needs a plain value where it got an object ({self.places[number]})")
        self.note_changes()
        self.current = Exchange(operation, number, self.place_of(operation, number, args))
        self.log.add(self.current)
        result = self.ask(operation, _unsealed(number), args, kwargs)
        if operation == "getattr" and issubclass(type(result), Handle):
            self.note_attribute(number, args[0], result)
        return result

    def note_attribute(self, owner: int, name: str, found: Handle) -> None:
        if _is_sealed(owner):
            self.attributes.discard(found._number)
            return
        self.attributes.add(found._number)
        if type(found).__name__ == "method":
            self.methods[owner, name] = found

    def ask(self, operation: str, number: int, args: Any, kwargs: dict[str, Any]) -> Any:
        try:
            if self.lost is None:
                return super().apply(operation, number, *args, **kwargs)
        except ProcessLost as lost:
            self.lost = lost.fault if lost.fault.is_fatal else forgery().fault
        raise Lost(f"The student's process was lost: {self.lost.type}")

    def place_of(self, operation: str, number: int, args: Any) -> str:
        if operation == "getattr":
            return str(args[0])
        origin = self.places.get(number, "")
        if operation in _SAME_PLACE:
            return origin
        return origin + ("()" if operation == "call" else operation)

    def converse(self, message: bytes) -> bytes:
        self.messages += 1
        if self.messages > _MANY_MESSAGES:
            self.note_obstacle("it makes hundreds of calls")
        turn, self.turn = self.turn, Turn(b"")
        turn.message = self.current.question = message
        try:
            reply = decode_turn(self.send(encode_turn(turn)))
        except MsgspecError:
            raise forgery() from None
        self.called = reply.called
        self.printed = (self.printed + reply.printed)[:_MAX_PRINTED]
        self.current.reply = reply.message
        return reply.message

    def unpack(self, message: bytes) -> list[Any]:
        """Only an answer or an exception. The student's code has nothing of ours to call."""
        try:
            parts = super().unpack(message)
        except wire.Malformed:
            raise forgery() from None
        if (parts[0], len(parts)) not in (("return", 2), ("raise", 4)):
            raise forgery()
        return parts

    def error_from(self, lineage: tuple[str, ...], message: str, *details: Any) -> BaseException:
        try:
            fault = msgpack.decode(details[0], type=Fault)
            msgspec.convert((lineage, message), tuple[tuple[str, ...], str])
        except (MsgspecError, TypeError):
            raise forgery() from None
        if fault.is_fatal:
            raise ProcessLost(fault)
        error = SystemExit(message) if fault.type == "SystemExit" else super().error_from(lineage, message)
        error.fault = fault  # type: ignore[attr-defined]
        return error

    def describe(self, value: Any) -> list[Any]:
        kind = type(value)
        if issubclass(kind, Handle):
            return ["yours", _unsealed(value._number)]
        if kind is np.random.Generator:  # a new one does for the calls that lead the feedback
            self.note_obstacle("it passes a random generator")
            return ["generator"]
        if kind is not Shared:
            self.refuse(f"it passes an object of the type {kind.__name__}")
        return super().describe(value)

    def rebuild(self, description: list[Any]) -> Any:
        match description:
            case ["data", value]:
                return value
            case ["mine", int(number), *_] if _is_sealed(number):
                raise wire.Malformed("not a value")
        return super().rebuild(description)

    def handle(self, number: int, name: str, specials: list[str]) -> Handle:
        current = self.current
        self.seen_places.add(current.place)
        is_expected = self.is_solution or current.place in self.object_places
        if _is_sealed(current.subject) or not is_expected:
            number, specials = ~number, [each for each in specials if each in _READING]
        if number not in self.places:
            self.places[number], self.log.origins[number] = current.place, current
        return super().handle(number, name, specials)
