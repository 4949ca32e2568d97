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


def steady(text: str, limit: int = MAX_MESSAGE) -> str:
    """Text that can be sent, and that is the same on every run: no address, no scratch folder."""
    text = text[: 4 * limit].encode(errors="replace").decode()
    text = _SCRATCH_FOLDER.sub(".", text) if "ml-grader-" in text else text
    return (_ADDRESS.sub("...", text) if " at 0x" in text else text)[:limit]


def own_frames(stack: Iterable[tuple[types.FrameType, int]], files: Collection[str]) -> list[Frame]:
    """The outermost and innermost of the frames that are in the student's files."""
    places = ((frame.f_code, line) for frame, line in stack)
    own = list({(code, line or code.co_firstlineno): 0 for code, line in places if code.co_filename in files})
    kept = own if len(own) <= MAX_FRAMES else own[:2] + own[2 - MAX_FRAMES :]
    return [
        Frame(code.co_filename.replace(os.sep, "/"), line, steady(code.co_name, 80)) for code, line in kept
    ]


def _missing_constructor(error: BaseException) -> str:
    """Python's own message does not name the cause."""
    made = _NO_ARGUMENTS.fullmatch(str(error))
    name = made[1] if made else None
    if isinstance(error, AttributeError):
        members = vars(type(error.obj)).keys()
        if "__init__" not in members and members & {"_init_", "__init", "init", "__int__", "___init___"}:
            name = (
                type(error.obj).__name__ if type(error.obj).__module__ not in ("builtins", "numpy") else None
            )
    return f": `{name}` has no `__init__` (two underscores on each side)" if name else ""


def fault_of(error: BaseException, files: Collection[str]) -> Fault:
    try:
        message = str(error) + _missing_constructor(error)
    except BaseException:
        message = ""
    kind = "MemoryError" if isinstance(error, MemoryError) else steady(type(error).__name__, 80)
    return Fault(
        "exception", kind, steady(message), own_frames(traceback.walk_tb(error.__traceback__), files)
    )
