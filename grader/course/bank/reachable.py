"""A digest of live objects: of their data, their code, and all that this code can come to use."""

import copyreg
import dis
import functools
import random
import sys
import threading
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from grader.data import wire
from grader.files import digest

# These change nothing that an object does.
_ABOUT = {"__doc__", "__module__", "__annotations__", "__dict__", "__weakref__", "__firstlineno__"}
_ABOUT |= {"__slotnames__", "_abc_impl", "declared_at", "condition_locations"}
# With these, code uses what it does not name.
_ESCAPES = {"globals", "eval", "exec", "__import__", "import_module", "modules", "__globals__", "f_globals"}
_ESCAPES |= {"__subclasses__", "__doc__", "getdoc", "getsource", "environ", "getenv"}
# What these give depends on who has used them before.
_USED_UP = (Iterator, random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator)
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_WRAPPERS = (types.MethodType, staticmethod, classmethod, property, functools.cached_property)


class _Doubt(Exception):
    """Something cannot be followed."""


class Reachable:
    """It reads each object once, so it is of no use after any has changed."""

    def __init__(self) -> None:
        self.known: dict[int, tuple[Any, bytes, list[Any]]] = {}  # each object, its data, and what it holds

    def digest(self, value: object) -> str | None:
        """None if it might do something else and keep its digest. A library is taken to stay as it is."""
        found: list[Any] = [[value]]
        numbers: dict[int, int] = {}
        parts: list[str | bytes] = []
        try:
            for each in found:  # which grows
                data, held = self.read(each)
                for other in held:
                    if numbers.setdefault(id(other), len(found)) == len(found):
                        found.append(other)
                parts += [data, str([numbers[id(other)] for other in held])]
        except Exception:  # an object of the author's may raise anything
            return None
        return digest(parts)

    def read(self, value: Any) -> tuple[bytes, list[Any]]:
        if id(value) not in self.known:
            held: list[Any] = []
            self.known[id(value)] = value, wire.encode(_insides(value), held.append), held
        return self.known[id(value)][1:]


def named_in(code: types.CodeType, scope: dict[str, Any]) -> dict[str, Any]:
    """The globals that it may read."""
    return {name: scope[name] for name in sorted(_names(code)) if name in scope and not _is_special(name)}


def _insides(value: Any) -> Any:
    if type(value) is list:
        return value
    if isinstance(value, types.CodeType):
        return _of_code(value)
    if isinstance(value, types.FunctionType):
        return _of_function(value)
    if isinstance(value, type):
        if _is_library(value.__module__) and "<locals>" not in value.__qualname__:
            return [value.__module__, value.__qualname__]
        return [value.__qualname__, type(value), value.__bases__, _attributes(value)]
    if isinstance(value, types.ModuleType):
        if _is_library(value.__name__):
            return value.__name__
        return {name: member for name, member in vars(value).items() if not _is_special(name)}
    if isinstance(value, _WRAPPERS):
        links = ("__func__", "__self__", "fget", "fset", "fdel", "func")
        return [type(value), *(getattr(value, name, None) for name in links)]
    if isinstance(value, types.MappingProxyType):
        return dict(value)
    if isinstance(value, types.GenericAlias):  # it passes for its class in all else
        return [value.__origin__, value.__args__]
    if isinstance(value, types.GetSetDescriptorType | types.ClassMethodDescriptorType):
        return [value.__objclass__, value.__name__]
    if isinstance(value, _LOCKS):
        return None
    if isinstance(value, _USED_UP):
        raise _Doubt
    return [type(value), _attributes(value), _pickled(value)]


def _of_code(code: types.CodeType) -> Any:
    if _ESCAPES.intersection(code.co_names) or _imports_from_the_course(code):
        raise _Doubt
    signature = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
    names = (code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars)
    return [code.co_code, code.co_exceptiontable, code.co_consts, names, signature]


def _imports_from_the_course(code: types.CodeType) -> bool:
    if dis.opmap["IMPORT_NAME"] not in code.co_code[::2]:
        return False
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    # The number of leading dots is loaded two steps before.
    return any(
        dots.argval for dots, step in zip(steps, steps[2:], strict=False) if step.opname == "IMPORT_NAME"
    )


def _of_function(function: types.FunctionType) -> Any:
    code = function.__code__
    home = function.__globals__.get("__name__")  # a wrapper claims another `__module__`
    held = [cell.cell_contents for cell in function.__closure__ or ()]
    state = [held, function.__defaults__, function.__kwdefaults__, _attributes(function)]
    if _is_library(home):
        return [home, code.co_qualname, code.co_firstlineno if code.co_name == "<lambda>" else 0, state]
    if function.__doc__ is not None and code.co_consts[:1] == (function.__doc__,):
        code = code.replace(co_consts=(None, *code.co_consts[1:]))
    return [code, named_in(code, function.__globals__), state]


def _pickled(value: Any) -> Any:
    """What pickle would keep of it. That raises if its state is out of sight."""
    reducer = copyreg.dispatch_table.get(type(value))
    parts: Any = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(parts, str):  # a name in its module
        home = str(getattr(value, "__module__", ""))
        return [home if _is_library(home) else "", parts]
    state = parts[2] if len(parts) > 2 and not _is_its_dict(parts[2], value) else None
    return [parts[:2], state, [list(items or ()) for items in parts[3:5]]]


def _is_its_dict(state: Any, value: Any) -> bool:
    own = getattr(value, "__dict__", {})
    return type(state) is dict and all(name in own and own[name] is part for name, part in state.items())


def _attributes(value: Any) -> dict[str, Any]:
    own = {name: part for name, part in getattr(value, "__dict__", {}).items() if name not in _ABOUT}
    if "_transformations" in own and type(value).__module__.startswith("hypothesis."):
        # Each `filter` has the file and line on which it stands.
        own["_transformations"] = [(step[0], step[1]) for step in own["_transformations"]]
    return own


def _names(code: types.CodeType) -> set[str]:
    """Not those of attributes: `values.mean()` has nothing to do with a task called `mean`."""
    inner = (_names(part) for part in code.co_consts if isinstance(part, types.CodeType))
    steps = (
        step
        for step in dis.get_instructions(code)
        if "GLOBAL" in step.opname or step.opname.endswith("_NAME")
    )
    return {step.argval for step in steps}.union(*inner)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


@functools.cache
def _is_library(module: str | None) -> bool:
    package = str(module).partition(".")[0]
    if package == "grader" or package in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return bool({"site-packages", "dist-packages"}.intersection(Path(file).parts))
