"""Putting one case to a module."""

import contextlib
import functools
import inspect
import marshal
import operator
import os
import re
import sys
import traceback
import types
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from grader.data import wire
from grader.loader.unavailable import available
from grader.result import Frame
from grader.sandbox.child.messages import Fault, Outcome, Probe

MAX_FRAMES = 8
MAX_MESSAGE = 600
_SCRATCH_FOLDER = re.compile(r"""(?<![^\s'"])[^\s'"]*ml-grader-\w+""")
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")
_NO_ARGUMENTS = re.compile(r"(\w+)\(\) takes no arguments")

Call = Callable[[wire.Case], Any]


def module_from(source: str | types.CodeType, name: str, **preset: Any) -> types.ModuleType:
    """Run trusted source as a module that nothing can import."""
    module = types.ModuleType(f"<{name}>")
    vars(module).update(preset)
    sys.modules[module.__name__] = module  # dataclasses look their module up while they are defined
    try:
        exec(compile(source, module.__name__, "exec") if isinstance(source, str) else source, vars(module))
    finally:
        del sys.modules[module.__name__]
    return module


@functools.cache
def _probes(bytecode: bytes) -> types.ModuleType:
    return module_from(marshal.loads(bytecode), "probes")


def split_arguments(case: wire.Case, parameters: Iterable[str]) -> tuple[list[Any], dict[str, Any]]:
    """By position as far as the case allows, so that a renamed parameter costs nothing."""
    keywords = dict(case)
    positional = []
    for name in parameters:
        if name not in keywords:
            break
        positional.append(keywords.pop(name))
    return positional, keywords


def is_about_raising(answer: object) -> bool:
    """Whether this is the answer to a check with `raises=`."""
    return isinstance(answer, dict) and list(answer) == ["raised"]


def bind(probe: Probe, module: types.ModuleType) -> Call:
    def call(case: wire.Case) -> Any:
        if probe.bytecode is not None:
            return getattr(_probes(probe.bytecode), probe.name)(module, **dict(case))
        if probe.is_variable:
            return available(getattr(module, probe.name))
        positional, keywords = split_arguments(case, probe.parameters)
        return getattr(module, probe.name)(*positional, **keywords)

    def with_final_values(case: wire.Case) -> Any:
        # It gets copies, so that these changes do not count as changes to the case.
        copies = wire.decode(wire.encode({name: case[name] for name in probe.in_place if name in case}))
        returned = call(wire.Case(dict(case) | copies))
        return {"returned": returned} | copies if copies and not is_about_raising(returned) else returned

    return with_final_values if probe.in_place else call


def put_case(
    call: Call, arguments: bytes, given: Collection[str], may_change: Collection[str] = ()
) -> Outcome:
    """Whatever the call raises is the caller's to handle."""
    case = wire.decode_case(arguments)
    answer = wire.encode_answer(call(case), given)
    if wire.encodes_as(case, arguments):
        return Outcome(answer)
    before = wire.decode_case(arguments)
    kept = [name for name in before if name not in may_change]
    changed = [name for name in kept if not wire.encodes_as(case[name], wire.encode(before[name]))]
    return Outcome(answer, changed=changed)


@contextlib.contextmanager
def watching(module: types.ModuleType, targets: list[str]) -> Iterator[set[str]]:
    """Collects the targets that get called. One that is not a plain function may have been."""
    called, watched = set(), {}
    for target in targets:
        with contextlib.suppress(Exception):  # it is missing
            found = operator.attrgetter(target)(module)
            called.add(target)
            watched[inspect.unwrap(found).__code__] = target
            called.remove(target)

    def note(frame: types.FrameType, *_: object) -> None:
        if frame.f_code in watched:
            called.add(watched[frame.f_code])

    sys.settrace(note)
    try:
        yield called
    finally:
        sys.settrace(None)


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
    name = made[1] if (made := _NO_ARGUMENTS.fullmatch(str(error))) else None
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
