"""The student's module as a pytest test meets it. The test itself runs in another process."""

import contextlib
import copy
import dataclasses
import enum
import operator
import pickle
import random
import shutil
import types
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from pathlib import PurePath
from typing import Any, ClassVar

import numpy as np
from msgspec import msgpack

from grader.data import wire
from grader.loader.unavailable import available
from grader.sandbox.child.calls import fault_of, steady, watching
from grader.sandbox.child.mirrors import Mirrors
from grader.sandbox.child.remote import Link, lineage_of, name_of
from grader.sandbox.child.surroundings import Surroundings
from grader.sandbox.child.turns import SHARED_FOLDER, SharedFolder, Turn, decode_turn, encode_turn

SPECIALS: dict[str, Callable[..., Any]] = Link.specials | {
    "repr": repr,
    "bool": bool,
    "int": int,
    "float": float,
    "abs": abs,
    "reversed": reversed,
    "delitem": operator.delitem,
}
_MAX_WARNINGS = 5


def _compare(left: Any, right: Any, relation: str) -> bool:
    """Two of the student's objects. A class that claims to equal anything is not believed."""
    if type(left) is not type(right):
        return False
    if relation != "eq":
        return bool(getattr(operator, relation)(left, right))
    if dataclasses.is_dataclass(left) and left == object():
        return bool(dataclasses.astuple(left) == dataclasses.astuple(right))  # type: ignore[arg-type]
    with contextlib.suppress(Exception):  # many an honest `__eq__` takes the other's type for granted
        if left == object():
            return left is right
    return bool(left == right)


def _data_in(value: Any) -> Any:
    """In a list, the data that an object is a kind of, if any."""
    for kind, data in ((list, list), (Mapping, dict), (Set, set)):
        if isinstance(value, kind):
            return [data(value)]
    return [value.value] if isinstance(value, enum.Enum) and isinstance(value, int | str) else []


class Examinee(Link):
    """It serves one test after another, and keeps nothing from one for the next."""

    specials: ClassVar = SPECIALS
    others: ClassVar = Link.others | {
        "getattr": lambda owner, name: available(getattr(owner, name)),
        "delattr": delattr,
        "compare": _compare,
        "data": _data_in,
        "copy": copy.copy,
        "deepcopy": copy.deepcopy,
    }
    passed_on = (Exception, SystemExit)

    def __init__(
        self,
        exchange: Callable[[bytes], bytes],
        module: types.ModuleType,
        given: Collection[str],
        files: Collection[str] = (),
        surroundings: Surroundings | None = None,
        stood_in: Collection[str] = (),
    ) -> None:
        """Without `surroundings` it is in the test's own process. `stood_in` grows as stand-ins run."""
        super().__init__(exchange, root=module, given=given, scope=vars(module))
        self.module, self.files, self.surroundings, self.stood_in = module, files, surroundings, stood_in
        self.last_error: BaseException | None = None
        self.replaced: dict[str, Any] = {}  # what a test has put something else in the place of
        self.begin([])

    def begin(self, watched: list[str]) -> None:
        vars(self.module).update(self.replaced)
        self.replaced = {}
        self.objects, self.numbers, self.handles = [self.module], {}, {}
        self.mirrors, self.watched = Mirrors(is_provider=True), watched
        self.copies: dict[int, Any] = {}
        self.folder: SharedFolder | None = None
        self.float_errors: dict[str, Any] = {}
        self.called: set[str] = set()
        self.warned: list[warnings.WarningMessage] = []

    def may_lend(self, value: object) -> bool:
        return True

    def may_reach(self, attribute: str) -> bool:
        return True

    def answer(self, message: bytes) -> bytes:
        try:
            return super().answer(message)
        except wire.Malformed as error:  # such as a name that the module lacks
            return self.pack("raise", *self.describe_error(TypeError(f"an argument is unusable: {error}")))

    def run(self, operation: str, subject: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if operation == "restore":
            return vars(self.module).update(
                {name: self.replaced.pop(name) for name in args if name in self.replaced}
            )
        if operation == "setattr" and subject is self.module and hasattr(subject, args[0]):
            self.replaced.setdefault(args[0], getattr(subject, args[0]))
        with self.observed():
            return super().run(operation, subject, args, kwargs)

    @contextlib.contextmanager
    def observed(self) -> Iterator[None]:
        watch = watching(self.module, self.watched) if self.watched else contextlib.nullcontext(set[str]())
        with (
            warnings.catch_warnings(record=True) as warned,
            np.errstate(**self.float_errors),
            watch as called,
        ):
            warnings.simplefilter("default")
            try:
                yield
            finally:
                self.warned += warned[:_MAX_WARNINGS]
                self.called |= called
                if self.surroundings:
                    self.surroundings.after_case()

    def unpack(self, message: bytes) -> list[Any]:
        turn = decode_turn(message)
        if turn.watched is not None:
            self.begin(turn.watched)
        if turn.float_errors is not None:
            self.float_errors = turn.float_errors
        if self.surroundings:
            self.follow(turn, self.surroundings)
        return super().unpack(turn.message)

    def follow(self, turn: Turn, surroundings: Surroundings) -> None:
        if turn.seed is not None:
            surroundings.before_case(turn.seed)
        if turn.chance:
            python, numpy = pickle.loads(turn.chance)
            random.setstate(python)
            np.random.set_state(numpy)
        if turn.shares_folder and not self.folder:
            shutil.rmtree(SHARED_FOLDER, ignore_errors=True)
            self.folder = SharedFolder()
        if self.folder:
            self.folder.hear(turn)

    def pack(self, *parts: Any) -> bytes:
        turn = Turn(super().pack(*parts), called=sorted({*self.called, *self.stood_in}))
        turn.warnings = [(lineage_of(each.category), steady(str(each.message))) for each in self.warned]
        self.warned = []
        if self.surroundings and self.surroundings.capture.kept:
            turn.printed = steady(self.surroundings.printed, self.surroundings.capture.limit)
            self.surroundings.capture.kept = b""
        if self.folder:
            self.folder.tell(turn)
        return encode_turn(turn)

    def describe_error(self, error: BaseException) -> tuple[Any, ...]:
        self.last_error, fault = None if self.surroundings else error, fault_of(error, self.files)
        return lineage_of(type(error)), fault.message, msgpack.encode(fault)

    def describe(self, value: Any) -> list[Any]:
        if isinstance(value, np.ndarray):
            return ["data", np.asarray(value)]
        if isinstance(value, PurePath):
            return ["path", value.as_posix()]
        for kind, bare in ((float, float.__float__), (int, int.__int__), (str, str.__str__)):
            if issubclass(type(value), kind) and not isinstance(value, enum.Enum):
                return ["data", bare(value)]
        description = super().describe(value)
        if description[0] != "mine":
            return description
        library = next((name for name in map(name_of, type(value).__mro__) if "." in name), "")
        return ["object", *description[1:], library]

    def rebuild(self, description: list[Any]) -> Any:
        match description:
            case ["name", name]:
                return getattr(self.module, name)
            case ["pickled", number, pickled]:
                if pickled is not None:
                    self.copies[number] = pickle.loads(pickled)
                return self.copies[number]
        return super().rebuild(description)
