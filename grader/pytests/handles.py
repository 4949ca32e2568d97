"""An object of the student's, as a test holds it."""

from collections.abc import Callable
from typing import Any

from grader.sandbox.child.remote import Handle


def _ordering(relation: str) -> Callable[[Handle, object], Any]:
    def compare(self: Handle, other: object) -> Any:
        if not isinstance(other, Handle) or min(self._number, other._number) < 0:
            return NotImplemented
        return self._link.apply("compare", self._number, other, relation) is True

    return compare


class StudentObject(Handle):
    """It is never shown the data that it is compared with."""

    __slots__ = ("_library",)
    _library: type | None  # the nearest of its classes that is a library's, for `isinstance`

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._library or type(self)

    def __getattr__(self, name: str) -> Any:
        if name in ("__name__", "__dict__"):
            return self._link.apply("getattr", self._number, name)
        return super().__getattr__(name)

    def __delattr__(self, name: str) -> None:
        self._link.apply("delattr", self._number, name)

    def __eq__(self, other: object) -> Any:
        if self is other:
            return True
        if isinstance(other, Handle) and min(self._number, other._number) >= 0:  # neither is sealed
            return self._link.apply("compare", self._number, other, "eq") is True
        match self._link.apply("data", self._number):
            case list([data]) if not isinstance(data, Handle):
                return data == other
        return NotImplemented

    def __hash__(self) -> int:
        return hash(type(self).__name__)

    __lt__, __le__, __gt__, __ge__ = map(_ordering, ("lt", "le", "gt", "ge"))

    def __copy__(self) -> Any:
        return self._link.apply("copy", self._number)

    def __deepcopy__(self, memo: object) -> Any:
        return self._link.apply("deepcopy", self._number)
