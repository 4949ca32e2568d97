"""Following one call line by line, with the values that each line gives to variables."""

import inspect
import reprlib
import types
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import msgpack

from grader.child.steps import OutOfSteps, StepCounter
from grader.data.values import is_table
from grader.mending.child.requests import MAX_STEPS, Follow, LineRun
from grader.mending.child.watcher import category_of, variables_of
from grader.sandbox.faults import scrubbed

if TYPE_CHECKING:
    from grader.child.server import Server

_MAX_LINES = 50_000  # with those of helpers, which are not followed and may never end
_WIDTH = 60


class _Brief(reprlib.Repr):
    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.6g}"))

    def repr_instance(self, value: Any, level: int) -> str:
        if isinstance(value, np.ndarray | np.generic) and value.size <= 1000:
            return self.repr1(value.tolist(), level)
        if type(value).__name__ in ("Tensor", "Parameter") and value.numel() <= 1000:
            return self.repr1(value.tolist(), level)
        if is_table(value):
            return f"{type(value).__name__} of shape {value.shape}"
        if inspect.getattr_static(value, "__repr__") is vars(object)["__repr__"]:  # it gives an address
            return f"<{type(value).__name__} object>"
        text = " ".join(scrubbed(repr(value)).split())  # cut only once any address has gone
        return text if len(text) <= self.maxother else f"{text[: self.maxother - 3]}..."

    def repr_dict(self, value: dict[Any, Any], level: int) -> str:
        """In its own order, where the library would sort it."""
        pairs = (
            f"{self.repr1(k, level - 1)}: {self.repr1(v, level - 1)}" for k, v in list(value.items())[:7]
        )
        return "{" + ", ".join(pairs) + "}" if level > 0 else "{...}"


def _text(value: object) -> str:
    try:
        text = scrubbed(_Brief().repr(value), _WIDTH + 1)
    except Exception:
        return "?"
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 3]}..."


class Follower(StepCounter):
    """Of the first call to one function. Its helpers run unwatched."""

    def __init__(self, files: Collection[str], function: str) -> None:
        super().__init__(files)
        self.function = function
        self.frame: types.FrameType | None = None
        self.found: list[LineRun] = []
        self.shown: dict[str, str] = {}
        self.is_raising = False

    def on_call(self, frame: types.FrameType, event: str, value: Any) -> Any:
        code = frame.f_code
        if self.frame is None and code.co_filename in self.files and code.co_qualname == self.function:
            self.frame = frame
            self.found.append(LineRun(code.co_filename, code.co_firstlineno, {}))
        return super().on_call(frame, event, value)

    def on_line(self, frame: types.FrameType, event: str, value: Any) -> Any:
        if frame is self.frame:
            self.found[-1].values.update(self.changes(frame))
            if event == "line":
                self.found.append(LineRun(frame.f_code.co_filename, frame.f_lineno, {}))
                if len(self.found) > MAX_STEPS:
                    raise OutOfSteps
            elif event == "return" and not self.is_raising:
                self.found[-1].result = _text(value)
            self.is_raising = event == "exception"
        return super().on_line(frame, event, value)

    def changes(self, frame: types.FrameType) -> dict[str, str]:
        variables = variables_of(frame)
        now = {name: _text(value) for name, value in variables.items() if category_of(value) != "function"}
        changed = {name: text for name, text in now.items() if self.shown.get(name) != text}
        self.shown = now
        return changed


def serve(server: "Server", payload: bytes) -> bytes:
    request = msgpack.decode(payload, type=Follow)
    follower = Follower(set(server.loader.programs), request.function)
    with follower.up_to(_MAX_LINES):
        server.put(request.probe, request.case)
    return msgpack.encode(follower.found[: MAX_STEPS + 1])
