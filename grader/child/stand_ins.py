"""Stand-ins for a module's failed tasks: each passes its call to the same task in another process."""

import contextlib
import copy
import functools
import inspect
import itertools
import threading
import types
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from typing import Any

import numpy as np

from grader.child import chance
from grader.child.diversion import copy_of, divert
from grader.child.mirrors import Mirrors
from grader.child.remote import ROOT, Link, lineage_of
from grader.data import wire
from grader.loader.importing import Loader
from grader.loader.source_file import forgiving_method
from grader.sandbox.messages import Load, Remote

Arguments = tuple[list[Any], dict[str, Any]]
Converse = Callable[[Remote], Remote]  # sends a turn to the other process, and waits for its reply
# A helper is often called again with the same arguments, so a process keeps this many answers, if small.
_KNOWN_CALLS, _SMALL_BYTES = 20_000, 1000
_SEQUENCES = (list, tuple, np.ndarray)
_SETS = (set, frozenset)


@dataclass
class _Model:
    """What the other process needs to rebuild one of this module's objects."""

    instance: object  # held, so that its id is not used again
    made_with: Arguments
    state: dict[str, Any] = field(default_factory=dict)  # as the other process last left it


class Replacer:
    def __init__(self, load: Load, loader: Loader, converse: Converse) -> None:
        assert load.stand_ins
        self.request, self.loader, self.converse = load.stand_ins, loader, converse
        mirrors = Mirrors(is_provider=False) if load.is_mirrored else None
        self.link = Link(self.exchange, given=load.given, mirrors=mirrors)
        self.calls_solution = not load.is_solution
        self.has_drawn = False  # whether a stand-in has used the global random generators
        self.known: dict[bytes, bytes] = {}
        self.channel_lock = threading.RLock()  # the student's threads share the one channel
        self.called: set[str] = set()
        self.placed: dict[str, Any] = {}
        self.models: dict[int, _Model] = {}

    def exchange(self, call: bytes) -> bytes:
        if call in self.known:
            return self.known[call]
        with self.channel_lock:
            reply = self.reply_to(call)
        is_small = len(call) + len(reply.payload) < _SMALL_BYTES
        if reply.is_reusable and is_small and len(self.known) < _KNOWN_CALLS:
            self.known[call] = reply.payload
        return reply.payload

    def reply_to(self, call: bytes) -> Remote:
        """A stand-in draws what the student's own function would have drawn, so it needs their generators.

        Sending those is slow, so a call that can safely be repeated goes without until one draws.
        """
        if not self.calls_solution:
            return self.converse(Remote(call, is_provider=False))
        if self.link.is_stateless and not self.has_drawn:
            reply = self.converse(Remote(call, is_provider=False))
            if not reply.generators:
                return reply
            self.has_drawn = True
        reply = self.converse(Remote(call, is_provider=False, generators=chance.generators_state()))
        chance.restore_generators(reply.generators)
        return reply

    def apply(self) -> None:
        """Called before each top-level statement and after the last, since any of them may bind a task."""
        self.link.scope = ChainMap(*map(vars, self.loader.modules.values()))
        for target, parameters in self.request.targets.items():
            module = self.loader.modules.get(self.loader.file_of(target))
            if module is None:  # it has not been imported yet
                continue
            scope = vars(module)
            owner, _, name = target.rpartition(".")
            if target in self.request.sources:
                self.replace_here(scope, target)
            elif owner:
                self.replace_method(scope.get(owner), target, parameters or [])
            elif target in self.placed and scope.get(name) is self.placed[target]:
                continue
            elif parameters is None:
                with contextlib.suppress(Exception):  # its class may not be defined yet
                    scope[name] = self.placed[target] = self.ask(target)
            else:
                scope[name] = self.placed[target] = self.function(target, parameters, scope.get(name))

    def replace_here(self, scope: dict[str, Any], target: str) -> None:
        """With the solution's own code, since gradients cannot pass from one process to another."""
        name, _, method = target.partition(".")
        found = scope.get(name)
        if found is None or found is self.placed.get(target):
            return
        solved = dict(scope)  # so that it finds the student's other tasks
        try:
            exec(self.request.sources[target], solved)
        except Exception:  # one of those may not be defined yet
            return
        self.called.add(target)
        self.placed[target] = found
        if method:
            for key, member in vars(solved[name]).items():
                if key == method or not hasattr(found, key):
                    setattr(found, key, member)
        elif type(found) is types.FunctionType:
            divert(found, solved[name])
        else:
            scope[name] = self.placed[target] = solved[name]

    def ask(self, target: str, *details: Any) -> Any:
        self.called.add(target)
        return self.link.apply("call", ROOT, target, *details)

    def function(self, target: str, parameters: list[str], found: object) -> Callable[..., Any]:
        own = copy_of(found) if type(found) is types.FunctionType else None
        fit = _fitting(parameters, own)

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            positional, named = fit(args, kwargs)
            if self.request.types != "own" or own is None:
                return self.converted(self.ask(target, positional, named), None)
            if len(positional) + len(named) < len(args) + len(kwargs):
                return own(*args, **kwargs)  # only the student knows what their extra parameter means
            try:
                answer = self.ask(target, positional, named)
            except Exception:
                return own(*args, **kwargs)  # nor what to do with input that the task does not cover
            return _in_types_of(_quietly(own, *args, **kwargs), answer)

        if type(found) is types.FunctionType:
            divert(found, stand_in)
        return stand_in

    def replace_method(self, owner: Any, target: str, parameters: list[str]) -> None:
        name = target.rpartition(".")[2]
        if not isinstance(owner, type) or (
            target in self.placed and vars(owner).get(name) is self.placed[target]
        ):
            return
        if not getattr(inspect.getattr_static(owner, "__init__"), "notes_arguments", False):
            owner.__init__ = self.constructor(owner.__init__)  # type: ignore[misc]
        own = getattr(owner, name, None)
        fit = _fitting(parameters, own, skip=1)
        is_fit = target in self.request.fits

        def stand_in(instance: Any, /, *args: Any, **kwargs: Any) -> Any:
            model = self.models.setdefault(id(instance), _Model(instance, ([], {})))
            state = dict(model.state)
            if model.state or not is_fit:
                state |= _public_data(instance)
            answer, returns_self, after = self.ask(target, *fit(args, kwargs), model.made_with, state, is_fit)
            own_answer, has_raised = None, False
            if self.request.types == "own" and own:  # second, since it may use up a callback
                try:
                    own_answer = _on_copies(own, instance, *args, **kwargs)
                except Exception:
                    has_raised = True
            model.state |= after
            if is_fit and has_raised:
                # The lines after the one that raised may derive private state from the right attributes.
                self.update(instance, copy.deepcopy(after))
                with contextlib.suppress(Exception):
                    rest = forgiving_method(own, self.loader.programs)
                    if rest:
                        _on_copies(rest, instance, *args, **kwargs)
            self.update(instance, after)
            return instance if returns_self else self.converted(answer, own_answer)

        self.placed[target] = stand_in
        setattr(owner, name, stand_in)

    def update(self, instance: object, attributes: dict[str, Any]) -> None:
        for key, value in attributes.items():
            if not key.startswith("_"):
                _set(instance, key, self.converted(value, getattr(instance, "__dict__", {}).get(key)))

    def constructor(self, own: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(own)
        def construct(instance: object, /, *args: Any, **kwargs: Any) -> None:
            self.models[id(instance)] = _Model(instance, (list(args), kwargs))
            # A fault in the constructor is charged to the task that makes the model.
            with contextlib.suppress(Exception) if self.request.fits else contextlib.nullcontext():
                own(instance, *args, **kwargs)

        construct.notes_arguments = True  # type: ignore[attr-defined]
        return construct

    def converted(self, value: Any, own: Any) -> Any:
        """`own` is what the student's function gave in its place, or None."""
        if self.request.types == "own":
            return _in_types_of(own, value)
        return _in_plain_types(value) if self.request.types == "plain" else value


class Offers:
    """For the process that answers the stand-ins' calls."""

    def __init__(self, load: Load, module: types.ModuleType, converse: Converse) -> None:
        self.load, self.converse = load, converse
        self.callers_generators = b""  # as the caller last had them
        kind = SolutionLink if load.is_solution else Link
        self.link = kind(
            self.call_back,
            root=Provider(module, load.offered),
            given=load.given,
            scope=vars(module),
            mirrors=Mirrors(is_provider=True) if load.is_mirrored else None,
        )

    def answer(self, turn: Remote) -> Remote:
        chance.restore_generators(turn.generators)
        self.callers_generators = turn.generators or self.generators()
        answer = self.link.answer(turn.payload)
        drawn = self.generators_if_moved()
        is_reusable = self.link.is_stateless and not drawn
        return Remote(answer, is_provider=True, is_reusable=is_reusable, generators=drawn)

    def call_back(self, call: bytes) -> bytes:
        drawn = self.generators_if_moved()
        reply = self.converse(Remote(call, is_provider=True, generators=drawn))
        if reply.generators != (drawn or self.callers_generators):
            chance.restore_generators(reply.generators)
        self.callers_generators = reply.generators
        return reply.payload

    def generators_if_moved(self) -> bytes:
        state = self.generators()
        return b"" if state == self.callers_generators else state

    def generators(self) -> bytes:
        """A student's own `fit`, on offer to the solution, keeps its draws to itself."""
        return chance.generators_state() if self.load.is_solution else b""


class Provider:
    """The other end: it runs the offered tasks of its module, and nothing else."""

    def __init__(self, module: types.ModuleType, offered: list[str]) -> None:
        self._module, self._offered = module, offered

    def __call__(self, target: str, *details: Any) -> Any:
        if target not in self._offered:
            raise NameError(f"{target} is not on offer")
        owner, _, name = target.rpartition(".")
        if not details:
            return _variable(getattr(self._module, name))
        args, kwargs, *model = details
        if not owner:
            return getattr(self._module, name)(*args, **kwargs)
        (init_args, init_kwargs), state, is_fit = model
        kind = getattr(self._module, owner)
        instance = kind(*init_args, **init_kwargs)
        settings = inspect.signature(kind).parameters
        for key, value in state.items():
            # The caller may keep a setting in a form of its own, and may not replace a method.
            if key not in settings and not hasattr(kind, key):
                vars(instance)[key] = value
        before = {} if is_fit else {key: wire.encode(value, id) for key, value in vars(instance).items()}
        answer = getattr(instance, name)(*args, **kwargs)
        attributes = dict(vars(instance))
        if is_fit:
            attributes |= _properties(instance)
        after = {
            key: value
            for key, value in attributes.items()
            if not callable(value) and (key not in before or wire.encode(value, id) != before[key])
        }
        return [None, True, after] if answer is instance else [answer, False, after]


class SolutionLink(Link):
    """The solution's end. What its errors say may give it away, so only their kind is passed on."""

    def error_from(self, lineage: tuple[str, ...], message: str, *details: Any) -> BaseException:
        error = super().error_from(lineage, message, *details)
        vars(error)["is_students"] = True  # raised by a callback of theirs
        return error

    def describe_error(self, error: BaseException) -> tuple[Any, ...]:
        if getattr(error, "is_students", False):
            return super().describe_error(error)
        return lineage_of(type(error)), "a right version of the function that you call here raises this"


def _variable(value: Any) -> Any:
    if callable(value):  # only a call of it is on offer
        raise TypeError("not a variable")
    return value


def _set(instance: object, name: str, value: Any) -> None:
    """Also where the student made it a read-only property, computed from what their own `fit` keeps."""
    found = inspect.getattr_static(type(instance), name, None)
    if isinstance(found, property) and found.fset is None and hasattr(instance, "__dict__"):
        settable = property(
            lambda self: vars(self)[name] if name in vars(self) else found.__get__(self),
            lambda self, value: vars(self).update({name: value}),
        )
        setattr(type(instance), name, settable)
    with contextlib.suppress(AttributeError):  # its class has slots
        setattr(instance, name, value)


def _properties(instance: object) -> dict[str, Any]:
    """The public attributes that a model computes when they are read."""
    values = {}
    for name, found in inspect.getmembers_static(type(instance)):
        if isinstance(found, property) and not name.startswith("_"):
            with contextlib.suppress(Exception):
                values[name] = getattr(instance, name)
    return values


def _public_data(instance: object) -> dict[str, Any]:
    attributes = getattr(instance, "__dict__", {})
    return {key: value for key, value in attributes.items() if key[0] != "_" and not callable(value)}


def _fitting(parameters: list[str], own: object, skip: int = 0) -> Callable[[Any, Any], Arguments]:
    """From arguments as the student's function takes them to those that the task has."""
    if "*" in parameters:
        return lambda args, kwargs: (list(args), kwargs)
    names = list(inspect.signature(own).parameters)[skip:] if type(own) is types.FunctionType else []
    renamed = dict(zip(names, parameters, strict=False)) | {name: name for name in parameters}
    return lambda args, kwargs: (
        list(args[: len(parameters)]),
        {renamed[key]: value for key, value in kwargs.items() if key in renamed},
    )


def _quietly(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """What the student's own faulty function gives, if anything."""
    with contextlib.suppress(Exception):
        return _on_copies(function, *args, **kwargs)
    return None


def _on_copies(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """So that it cannot spoil the caller's data."""

    def spare(value: Any) -> Any:
        is_data = type(value).__module__.partition(".")[0] in ("builtins", "numpy", "pandas")
        return copy.deepcopy(value) if is_data else value

    return function(*map(spare, args), **{key: spare(value) for key, value in kwargs.items()})


def _in_types_of(example: Any, value: Any) -> Any:
    """As far as the two have the same form. A student's code may count on the types of their own helper."""
    if isinstance(value, _SETS):
        return type(example)(value) if type(example) in _SETS else value
    if isinstance(example, np.ndarray) and isinstance(value, _SEQUENCES):
        with contextlib.suppress(ValueError):  # ragged
            return np.asarray(value)
    if type(example) in (list, tuple) and isinstance(value, _SEQUENCES) and np.iterable(value):
        last = example[-1] if example else None
        examples = itertools.chain(example, itertools.repeat(last))  # the value may be the longer
        return type(example)(map(_in_types_of, examples, value))
    if isinstance(value, np.generic) and type(example) in (int, float, str, bool):
        return value.item()
    if isinstance(example, np.generic) and type(value) in (int, float, str, bool):
        return np.array(value)[()]
    return value


def _in_plain_types(value: Any) -> Any:
    """Lists for arrays, and the other kind of set."""
    if type(value) in (list, tuple):
        return type(value)(map(_in_plain_types, value))
    if type(value) in _SETS:
        return frozenset(value) if type(value) is set else set(value)
    if is_dataclass(value) and hasattr(value, "__dict__"):
        value = copy.copy(value)
        vars(value).update({name: _in_plain_types(part) for name, part in vars(value).items()})
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
