"""The test's end of the link. It is not confined, so it lends little and believes nothing."""

import pickle
import sys
import warnings
from collections.abc import Callable, Collection, Mapping
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, ClassVar

import msgspec
import numpy as np
import pytest
from msgspec import MsgspecError, msgpack

from grader.data import wire
from grader.pytests.chance import Chance
from grader.pytests.handles import StudentObject
from grader.pytests.late_names import LateName
from grader.pytests.lending import is_code, may_lend
from grader.pytests.transcript import Step, Transcript
from grader.sandbox.channel import ProcessLost, crash, forgery
from grader.sandbox.child.examinee import SPECIALS
from grader.sandbox.child.messages import Fault
from grader.sandbox.child.mirrors import Mirrors
from grader.sandbox.child.remote import ROOT, Handle, Link, class_named, error_class
from grader.sandbox.child.turns import SHARED_FOLDER, SharedFolder, Turn, decode_turn, encode_turn, is_inside

_READING = ("len", "iter", "next", "reversed", "getitem", "str", "repr", "call")
_SAME_PLACE = ("iter", "next", "reversed", "getitem", "copy", "deepcopy")
_MAX_PRINTED = 2**16


class Lost(pytest.fail.Exception):  # type: ignore[name-defined,misc]
    """The student's process is gone. The test has failed, even if it catches this."""


class Examiner(Link):
    """For one test.

    A *place* is where a value comes from, such as `predict()` or `weights`. An object that comes from a place
    where the solution gives data is *sealed*: it can be read, but is told nothing, so that it cannot agree
    with whatever the test expects. Its handle has the number `~n` for the other end's `n`.
    """

    specials: ClassVar = SPECIALS
    handle_base: ClassVar = StudentObject
    passed_on = (Exception, pytest.fail.Exception, pytest.skip.Exception)

    def __init__(
        self,
        send: Callable[[bytes], bytes],
        given: Mapping[str, type],
        own_modules: Collection[str],
        folder: Path,
        chance: Chance,
    ) -> None:
        self.copies = Mirrors(is_provider=False)
        super().__init__(self.converse, given=given, scope=given, mirrors=self.copies)
        self.send, self.own_modules, self.home, self.chance = send, own_modules, folder, chance
        self.object_places: Collection[str] | None = None  # the solution's; None while it is the solution
        self.seen_places: set[str] = set()
        self.turn = Turn(b"", watched=[])  # what goes with the next message
        self.shares_folder = False
        self.folder: SharedFolder | None = None
        self.float_errors: Any = None
        self.transcript = Transcript()
        self.step = Step("", ROOT, "")
        self.places: dict[int, str] = {}
        self.methods: dict[tuple[int, str], Handle] = {}
        self.attributes: set[int] = set()  # handles of attributes of objects that are not sealed
        self.pickled: dict[int, tuple[int, Any, bytes]] = {}
        self.lost: Fault | None = None
        self.failure: BaseException | None = None  # of the test's own code, in a callback
        self.called: list[str] = []
        self.warned: list[tuple[tuple[str, ...], str]] = []
        self.printed = ""

    def apply(self, operation: str, number: int, /, *args: Any, **kwargs: Any) -> Any:
        if operation == "getattr" and (number, args[0]) in self.methods:
            return self.methods[number, args[0]]
        if operation in ("setattr", "delattr"):
            self.methods.clear()
        is_told = operation in ("call", "setattr") and (args or kwargs)
        if is_told and number < 0 and number not in self.attributes:
            raise TypeError(f"the test needs a plain value where it got an object ({self.places[number]})")
        outer, self.step = self.step, Step(operation, number, self.place_of(operation, number, args))
        if operation == "call":
            self.step.seedings = self.chance.take_seedings()
        self.transcript.add(self.step)
        try:
            result = self.ask(operation, ~number if number < 0 else number, args, kwargs)
        finally:
            self.step = outer
            self.warn_again()
        if operation == "getattr" and issubclass(type(result), Handle):
            if number >= 0:
                self.attributes.add(result._number)
            else:
                self.attributes.discard(result._number)
            if type(result).__name__ == "method" and number >= 0:
                self.methods[number, args[0]] = result
        return result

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
        return origin if operation in _SAME_PLACE else origin + ("()" if operation == "call" else operation)

    def converse(self, message: bytes) -> bytes:
        step = self.step
        step.question = step.question or message
        step.reply = self.unwrapped(self.send(self.wrapped(message)))
        return step.reply

    def answer_turn(self, turn: bytes) -> bytes:
        """For a callback from code that runs in this same process."""
        return self.wrapped(self.answer(self.unwrapped(turn)))

    def wrapped(self, message: bytes) -> bytes:
        turn, self.turn = self.turn, Turn(b"")
        turn.message, turn.chance, turn.shares_folder = message, self.chance.news(), self.shares_folder
        if (float_errors := np.geterr()) != self.float_errors:
            turn.float_errors = self.float_errors = float_errors  # type: ignore[assignment]
        if self.shares_folder:
            self.folder = self.folder or SharedFolder()
            self.folder.tell(turn)
        return encode_turn(turn)

    def unwrapped(self, payload: bytes) -> bytes:
        try:
            turn = decode_turn(payload)
            if self.folder:
                self.folder.hear(turn)
        except MsgspecError:
            raise forgery() from None
        except (OSError, ValueError):
            raise crash(f"What it wrote to {SHARED_FOLDER} could not be passed to the test.") from None
        self.called = turn.called
        self.warned += turn.warnings
        if turn.printed:
            self.printed = (self.printed + turn.printed)[-_MAX_PRINTED:]
            sys.stdout.write(turn.printed)
        return turn.message

    def warn_again(self) -> None:
        warned, self.warned = self.warned, []
        for lineage, text in warned:
            if issubclass(kind := error_class(lineage), Warning):
                warnings.warn(text, kind, stacklevel=1)

    def unpack(self, message: bytes) -> list[Any]:
        try:
            parts = super().unpack(message)
        except wire.Malformed:
            raise forgery() from None
        if len(parts) != (2 if parts[0] == "return" else 4):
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

    def describe_error(self, error: BaseException) -> tuple[Any, ...]:
        if isinstance(error, Lost):
            raise error
        if not isinstance(error, Exception):
            self.failure = self.failure or error
        return super().describe_error(error)

    def may_lend(self, value: object) -> bool:
        return may_lend(value, self.own_modules)

    def run(self, operation: str, subject: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if subject is None or (operation == "setattr" and is_code(subject)):
            raise AttributeError("the test's code cannot be changed")
        return super().run(operation, subject, args, kwargs)

    def describe(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind is LateName:
            return ["name", value.__name__]
        if issubclass(kind, Handle):
            if value._link is not self:
                raise TypeError("an object of the student's cannot be kept from one test for another")
            return ["yours", ~value._number if value._number < 0 else value._number]
        if issubclass(kind, PurePath) and Path(value).is_relative_to(self.home):
            value = value.relative_to(self.home)  # as the assignment's `files` are named
        try:
            return super().describe(value)
        except TypeError:
            return self.copy_of(value)

    def copy_of(self, value: Any) -> list[Any]:
        """The other end keeps its copy, and what it does to that, until the test changes the original."""
        try:
            content = pickle.dumps(value)
        except Exception:
            raise TypeError(f"a {type(value).__name__} cannot be passed to the student's code") from None
        number, _, sent = self.pickled.get(id(value), (len(self.pickled), None, None))
        self.pickled[id(value)] = number, value, content
        self.transcript.copied.setdefault(number, value)
        return ["pickled", number, None if content == sent else content]

    def rebuild(self, description: list[Any]) -> Any:
        match description:
            case ["data", value]:
                return value
            case ["path", str(name)]:
                is_shared = is_inside(name) and PurePosixPath(name).parts[:1] == (SHARED_FOLDER,)
                return Path(name) if is_shared else PurePosixPath(name)
            case ["object", int(number), str(name), list(specials), str(library)] if number >= 0:
                return self.handle_for(number, name, specials, library)
            case ["mine", *_]:
                raise wire.Malformed("not a value")
        return super().rebuild(description)

    def handle_for(self, number: int, name: str, specials: list[str], library: str) -> Handle:
        step = self.step
        self.seen_places.add(step.place)
        if step.subject < 0 or not (self.object_places is None or step.place in self.object_places):
            number, specials, library = ~number, [each for each in specials if each in _READING], ""
        handle = self.handle(number, name, specials)
        if number not in self.places:
            self.places[number], self.transcript.origins[number] = step.place, step
            is_data = library.startswith(("numpy", "pandas"))  # no object may pass for that
            object.__setattr__(handle, "_library", class_named(library) if library and not is_data else None)
        return handle
