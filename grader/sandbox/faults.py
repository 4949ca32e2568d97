"""Describing what went wrong in a student's process, in words that are the same on every run."""

import os
import re
import traceback
import types
from collections.abc import Collection, Iterable

from grader.result import Frame
from grader.sandbox.messages import Fault

MAX_FRAMES = 8
MAX_MESSAGE = 600
_SCRATCH_FOLDER = re.compile(r"""(?<![^\s'"])[^\s'"]*ml-grader-\w+""")
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")
_NO_ARGUMENTS = re.compile(r"(\w+)\(\) takes no arguments")
_MISSPELT_INIT = {"_init_", "__init", "init", "__int__", "___init___"}


def scrubbed(text: str, limit: int = MAX_MESSAGE) -> str:
    """Text that can be sent, and that is the same on every run: no address, no scratch folder."""
    text = text[: 4 * limit].encode(errors="replace").decode()
    if "ml-grader-" in text:  # which is far quicker than the search
        text = _SCRATCH_FOLDER.sub(".", text)
    if " at 0x" in text:
        text = _ADDRESS.sub("...", text)
    return text[:limit]


def own_frames(stack: Iterable[tuple[types.FrameType, int]], files: Collection[str]) -> list[Frame]:
    """The outermost and innermost of the frames that are in the student's files."""
    places = []
    for frame, line in stack:
        code = frame.f_code
        if code.co_filename in files:
            places.append((code, line or code.co_firstlineno))
    places = list(dict.fromkeys(places))  # a recursion is told once
    if len(places) > MAX_FRAMES:
        places = places[:2] + places[2 - MAX_FRAMES :]
    return [
        Frame(code.co_filename.replace(os.sep, "/"), line, scrubbed(code.co_name, 80))
        for code, line in places
    ]


def _class_without_constructor(error: BaseException) -> str | None:
    """Python's own message does not name that cause."""
    if isinstance(error, AttributeError):
        kind = type(error.obj)
        is_misspelt = "__init__" not in vars(kind) and not _MISSPELT_INIT.isdisjoint(vars(kind))
        if is_misspelt and kind.__module__ not in ("builtins", "numpy"):
            return kind.__name__
    refused = _NO_ARGUMENTS.fullmatch(str(error))
    return refused[1] if refused else None


def fault_of(error: BaseException, files: Collection[str]) -> Fault:
    try:
        message = str(error)
        name = _class_without_constructor(error)
        if name:
            message += f": `{name}` has no `__init__` (two underscores on each side)"
    except BaseException:  # the student's `__str__` may do anything
        message = ""
    kind = "MemoryError" if isinstance(error, MemoryError) else scrubbed(type(error).__name__, 80)
    return Fault(
        "exception", kind, scrubbed(message), own_frames(traceback.walk_tb(error.__traceback__), files)
    )
