"""Noting each call of a solution's functions and methods, with where its arguments came from."""

import contextlib
import functools
import inspect
import types
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from grader.data import wire
from grader.source.dependencies import names_in_code

FIT_NAMES = ("fit", "train")
_MAX_CALLS = 60  # of one function
_MAX_HISTORY = 8  # calls that are replayed to make an object
_MAX_PARTS = 8  # of a result that may be unpacked
_MAX_NESTING = 4  # of functions that read functions, which may do so in a circle
_FILE_PREFIX = "<solution "


def file_name(module: str) -> str:
    """What the code of one of the solution's modules has as its file's name."""
    return f"{_FILE_PREFIX}{module}>"


@dataclass(eq=False)
class Argument:
    """A value as it was when it was passed."""

    live: Any  # the object itself, which may have changed since
    data: bytes | None  # if it can be carried
    origin: "tuple[Call, str] | None" = None  # the call that returned it, and any subscript
    history: "list[Call]" = field(default_factory=list)  # for an object: the calls that made it so
    outer: dict[str, "Argument"] = field(default_factory=dict)  # for a function: the variables that it reads

    @property
    def value(self) -> Any:
        return self.live if self.data is None else wire.decode(self.data)


@dataclass(eq=False)
class Call:
    target: str  # such as "softmax" or "Tree.fit"; "=name" if the examples set that attribute themselves
    arguments: dict[str, Argument]
    function: Callable[..., Any] | None = None
    class_name: str | None = None  # of the object, which may inherit the method
    history: "list[Call]" = field(default_factory=list)  # the earlier calls that made and changed the object
    is_direct: bool = True  # rather than made by the solution's own code
    raised: type[BaseException] | None = None
    has_result: bool = False  # other than None, or the object itself
    changed_attributes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.target.rpartition(".")[2]

    @property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """Without `self`."""
        if not self.function:
            return {}
        every = list(inspect.signature(self.function).parameters.items())
        return dict(every[1:] if self.class_name else every)


@dataclass
class _Watched:
    """An object of one of the solution's classes."""

    live: Any
    history: list[Call]
    state: dict[str, object]
    running: Call | None = None


class Recorder:
    """`watch` decorates each of the solution's functions and classes."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.is_on = True
        self.stack: list[str] = []
        self.seen: Counter[str] = Counter()  # since the examples' last own call
        self.kept: Counter[str] = Counter()
        self.called_by_test: defaultdict[str, set[str]] = defaultdict(set)  # such as "test_a.py::test_b"
        self.test: str | None = None  # the one that is running
        self.objects: dict[int, _Watched] = {}
        self.results: dict[int, Argument] = {}

    def watch(self, definition: Any) -> Any:
        if not isinstance(definition, type):
            return self.wrapped(definition, definition.__name__, is_method=False)
        for name, member in list(vars(definition).items()):
            target = f"{definition.__name__}.{name}"
            if name.startswith("_") and name not in ("__init__", "__call__"):
                continue
            if isinstance(member, staticmethod | classmethod):
                wrapped = self.wrapped(member.__func__, target, is_method=isinstance(member, classmethod))
                setattr(definition, name, type(member)(wrapped))
            elif inspect.isfunction(member):
                setattr(definition, name, self.wrapped(member, target, is_method=True))
        return definition

    def wrapped(self, function: Any, target: str, *, is_method: bool) -> Any:
        @functools.wraps(function)
        def recorded(*args: Any, **keywords: Any) -> Any:
            call = self.begun(function, target, args, keywords, is_method) if self.is_on else None
            if call is None:
                return function(*args, **keywords)
            owner = args[0] if call.class_name else None
            with self.running(call, owner):
                result = function(*args, **keywords)
            call.has_result = result is not None and result is not owner
            if call.has_result and call.is_direct:
                self.note_result(call, result)
            return result

        return recorded

    def begun(self, function: Any, target: str, args: Any, keywords: Any, is_method: bool) -> Call | None:
        """Of a loop's calls only the 1st, 2nd, 4th and so on count; a function's calls of itself never do."""
        is_direct = not self.stack
        if is_direct:
            self.seen.clear()
            if self.test:
                self.called_by_test[self.test].add(target)
        self.seen[target] += 1
        is_power_of_two = self.seen[target].bit_count() == 1
        if not target.endswith(".__init__") and (target in self.stack or not is_power_of_two):
            return None
        if self.kept[target] >= _MAX_CALLS and not is_method:
            return None
        if is_method and args and isinstance(args[0], type):  # a class method
            function, args, is_method = types.MethodType(function, args[0]), args[1:], False
        try:
            passed = list(inspect.signature(function).bind(*args, **keywords).arguments.items())
        except TypeError:  # the call itself is about to say so
            return None
        call = Call(target, {}, function, is_direct=is_direct)
        if is_method:
            call.class_name, passed = type(args[0]).__name__, passed[1:]
        call.arguments = {name: self.argument(value) for name, value in passed}
        return call

    @contextlib.contextmanager
    def running(self, call: Call, owner: Any) -> Iterator[None]:
        watched = None
        if owner is not None:
            watched = self.objects.setdefault(id(owner), _Watched(owner, [], {}))
        is_outermost = bool(watched and not watched.running)
        if watched and watched.running:
            # Half-way through another method, the nearest state that can be made again is that after it.
            call.history = list(watched.history)
            if _state(owner) != watched.state:
                call.history.append(watched.running)
        elif watched:
            self.note_settings(watched)
            call.history, watched.running = list(watched.history), call
        if self.kept[call.target] < _MAX_CALLS:
            self.kept[call.target] += 1
            self.calls.append(call)
        self.stack.append(call.target)
        try:
            yield
        except Exception as error:
            call.raised = type(error)
            raise
        finally:
            self.stack.pop()
            if watched and is_outermost:
                self.note_changes(watched, call)

    def note_changes(self, watched: _Watched, call: Call) -> None:
        state, watched.running = _state(watched.live), None
        call.changed_attributes = [name for name in state if state[name] != watched.state.get(name)]
        is_change = bool(call.changed_attributes) or call.name == "__init__"
        if call.name in FIT_NAMES and not call.raised:  # it starts afresh, or else once is enough
            watched.history = [each for each in watched.history if each.name != call.name]
            is_change = True
        if is_change and not call.raised and len(watched.history) < _MAX_HISTORY:
            watched.history.append(call)
        watched.state = state

    def note_settings(self, watched: _Watched) -> None:
        """Such as `layer.W = ...`, which the examples do between two calls."""
        state = _state(watched.live)
        for name in state:
            if watched.history and state[name] != watched.state.get(name) and not name.startswith("_"):
                setting = Call(f"={name}", {name: self.argument(getattr(watched.live, name))})
                if setting.arguments[name].data is not None:
                    watched.history = [each for each in watched.history if each.target != setting.target]
                    watched.history.append(setting)
        watched.state = state

    def note_result(self, call: Call, result: Any) -> None:
        parts = {"": result}
        if type(result) is tuple and len(result) <= _MAX_PARTS:
            parts |= {f"[{at}]": part for at, part in enumerate(result)}
        passed = {id(argument.live) for argument in call.arguments.values()}
        for subscript, part in parts.items():
            if id(part) not in passed and not isinstance(part, int | float | str | None):
                self.results[id(part)] = Argument(part, _encoded(part), (call, subscript))

    def argument(self, value: Any, depth: int = 0) -> Argument:
        argument = Argument(value, _encoded(value))
        result, watched = self.results.get(id(value)), self.objects.get(id(value))
        if result and result.data == argument.data:
            argument.origin = result.origin
        if watched:
            if not watched.running:
                self.note_settings(watched)
            argument.history = list(watched.history)
        if inspect.isfunction(value) and depth < _MAX_NESTING:
            for name, outer in _variables_read(inspect.unwrap(value)).items():
                if outer is not value:
                    argument.outer[name] = self.argument(outer, depth + 1)
        return argument


def _variables_read(function: Any) -> dict[str, Any]:
    if not inspect.isfunction(function) or not function.__code__.co_filename.startswith(_FILE_PREFIX):
        return {}
    names = sorted(names_in_code(function.__code__) & function.__globals__.keys())
    read = {name: function.__globals__[name] for name in names}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # it has no value yet
            read[name] = cell.cell_contents
    return read


def _encoded(value: Any) -> bytes | None:
    try:
        return wire.encode(value)
    except wire.CannotCarry:
        return None


def _state(owner: Any) -> dict[str, object]:
    """For each attribute, something that differs once it has changed."""
    state: dict[str, object] = {}
    for name, value in getattr(owner, "__dict__", {}).items():
        try:
            state[name] = wire.encode(value, _contents)
        except wire.CannotCarry:  # it contains itself
            state[name] = id(value)
    return state


def _contents(value: Any) -> Any:
    """Of an object that cannot be carried. Each sort of random generator shows its state in its own way."""
    if hasattr(value, "bit_generator"):
        return value.bit_generator.state
    for method in ("getstate", "get_state"):
        if hasattr(value, method):
            return repr(getattr(value, method)())
    if callable(value) or not hasattr(value, "__dict__"):
        return id(value)
    return vars(value)
