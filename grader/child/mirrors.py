"""Keeping the two copies of a list, dict or array alike, so that a change in place crosses the boundary."""

import contextlib
import itertools
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.data import wire

_MAX_MIRRORED = 256  # the latest
# The parts of a larger or deeper container are copied with it, and have no mirrors of their own.
_MAX_PARTS, _MAX_DEPTH = 32, 3
_SIMPLE = {int, float, str, bool, type(None)}


@dataclass
class Shared:
    """A mutable value on its way to the other end."""

    number: int
    content: Any


@dataclass
class _Mirror:
    value: Any
    as_last_sent: bytes


class Mirrors:
    def __init__(self, *, is_provider: bool) -> None:
        self.fresh_numbers = itertools.count(int(is_provider), 2)  # the other end takes the rest
        self.mirrors: dict[int, _Mirror] = {}
        self.numbers: dict[int, int] = {}  # by id
        self.is_provider = is_provider
        self.keeps_own = False  # whether the other end's changes to this end's values go to copies
        self.given_away: set[int] = set()  # the numbers of those copies
        self.has_shared = False  # whether any mutable value has crossed
        self.own_changes = 0  # how often the other end has changed one of this end's values

    def share(self, value: Any, depth: int = 0) -> Any:
        """The value, with its mutable parts marked."""
        kind, content = type(value), value
        if kind in _SIMPLE:
            return value
        if kind in (list, tuple, dict) and len(value) <= _MAX_PARTS and depth < _MAX_DEPTH:
            if kind is dict:
                content = {key: self.share(part, depth + 1) for key, part in value.items()}
            else:
                content = kind([self.share(part, depth + 1) for part in value])
        if not is_mutable(value):
            return content
        number = self.numbers[id(value)] if id(value) in self.numbers else next(self.fresh_numbers)
        self.keep(number, value)
        return Shared(number, content)

    def has_changes(self) -> bool:
        return any(_encoded(each.value) != each.as_last_sent for each in self.mirrors.values())

    def changes(self) -> list[Shared]:
        """What has changed here since the other end last heard. What nothing here holds is then forgotten."""
        changed = [each.value for each in self.mirrors.values() if _encoded(each.value) != each.as_last_sent]
        news = [self.share(value) for value in changed]
        del changed  # which would count as holding them
        for number, each in list(self.mirrors.items()):
            is_view = isinstance(each.value, np.ndarray) and isinstance(each.value.base, np.ndarray)
            is_held = sys.getrefcount(each.value) > 2  # the mirror has one, and so does this call
            if not (is_held or is_view):
                self.forget(number)
        return news

    def receive(self, number: int, content: Any) -> Any:
        if not is_mutable(content):
            raise wire.Malformed("not a mutable value")
        mirror = self.mirrors.get(number)
        if mirror:
            is_own = number % 2 == self.is_provider and number not in self.given_away
            if is_own and _encoded(content) != mirror.as_last_sent:
                self.own_changes += 1
                if self.keeps_own:
                    self.given_away.add(number)
                    self.forget(number)
                    self.keep(number, content)
                    return content
            _overwrite(mirror.value, content)
            content = mirror.value
        self.keep(number, content)
        return content

    def settle(self) -> None:
        """After a message, in which a part may have changed after its container."""
        for each in self.mirrors.values():
            each.as_last_sent = _encoded(each.value)

    def keep(self, number: int, value: Any) -> None:
        self.has_shared = True
        self.mirrors.pop(number, None)
        self.mirrors[number], self.numbers[id(value)] = _Mirror(value, _encoded(value)), number
        if len(self.mirrors) > _MAX_MIRRORED:
            self.forget(next(iter(self.mirrors)))

    def forget(self, number: int) -> None:
        self.numbers.pop(id(self.mirrors.pop(number).value), None)


def _encoded(value: Any) -> bytes:
    return wire.encode(value, id)


def is_mutable(value: Any) -> bool:
    kind = type(value)
    is_frame = kind.__name__ in ("DataFrame", "Series") and kind.__module__.startswith("pandas")
    return kind in (np.ndarray, list, dict, set, bytearray) or is_frame


def _overwrite(old: Any, new: Any) -> None:
    if type(old) is not type(new) or old is new:
        return
    if isinstance(old, np.ndarray):
        with contextlib.suppress(ValueError):  # read-only, or resized
            old[...] = new
    elif isinstance(old, list | bytearray):
        old[:] = new
    elif isinstance(old, dict | set):
        old.clear()
        old.update(new)
    elif _encoded(old) != _encoded(new):
        old.__init__(new)
