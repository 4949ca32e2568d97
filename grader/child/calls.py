"""Putting one case to a module."""

import contextlib
import functools
import inspect
import marshal
import operator
import sys
import types
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from grader.data import wire
from grader.data.plain import MAX_VALUES
from grader.loader.unavailable import available
from grader.sandbox.messages import Outcome, Probe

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
    call: Call,
    arguments: bytes,
    given: Collection[str],
    may_change: Collection[str] = (),
    max_values: int = MAX_VALUES,
) -> Outcome:
    """Whatever the call raises is the caller's to handle."""
    case = wire.decode_case(arguments)
    answer = wire.encode_answer(call(case), given, max_values)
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
