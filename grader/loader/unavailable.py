"""What a name holds when the line that should have defined it failed."""

from typing import Any, NoReturn


class Unavailable:
    """Raises that line's error when it is used."""

    def __init__(self, error: BaseException) -> None:
        self.__error = error if isinstance(error, Exception) else RuntimeError(repr(error))
        # A line that failed only for want of an earlier one's value passes on where that one failed.
        self.__origin = vars(self.__error).setdefault("__origin__", error.__traceback__)

    def __fail(self, *args: object, **kwargs: object) -> NoReturn:
        raise self.__error.with_traceback(None)

    def raise_at_origin(self) -> NoReturn:
        raise self.__error.with_traceback(self.__origin)

    __getattr__ = __call__ = __getitem__ = __setitem__ = __iter__ = __len__ = __mro_entries__ = __fail
    __add__ = __sub__ = __mul__ = __truediv__ = __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __fail


def available(value: Any) -> Any:
    """The value of a variable, or the error that kept it from getting one."""
    if isinstance(value, Unavailable):
        value.raise_at_origin()
    return value
