"""Putting a case to a changed version of the loaded code: an edit of a student's, or a solution's variant."""

import ast
import builtins
import copy
import functools
import gc
import re
import types
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec import msgpack

from grader.child.diversion import copy_of
from grader.child.steps import StepCounter
from grader.loader.source_file import CompiledFile, compile_alone
from grader.sandbox.changes import CUT_OFF, Attempt, Attempted, Attempts, CodeChange
from grader.sandbox.faults import fault_of
from grader.sandbox.messages import USUAL_REPLY_BYTES, Fault, Outcome
from grader.source.dependencies import names_in_code
from grader.source.statements import first_line

if TYPE_CHECKING:
    from grader.child.server import Server

# Other work, as the number of steps that take about as long.
_STEPS_A_BYTE = 0.5  # of compiled code, in which comments and docstrings take no room
_STEPS_A_SYNTAX_ERROR = 200
_STEPS_A_BLOW_UP = 100_000  # that the clock or the limit on memory had to stop
_ANSWER_BYTES_A_STEP = 8
_CONTAINERS = (dict, list, set, defaultdict, Counter)
_CachedFunction = type(functools.cache(len))


@dataclass(eq=False)
class Function:
    """One that a file defines at its top level, or in a class there."""

    name: str  # such as "Tree.fit"
    node: ast.FunctionDef
    owner: ast.ClassDef | None
    original: CodeChange  # its own text
    live: list[types.FunctionType] = field(default_factory=list)

    def become(self, other: types.FunctionType) -> None:
        """In place, so that aliases, decorators and other files all follow."""
        for function in self.live:
            function.__code__ = other.__code__
            function.__defaults__, function.__kwdefaults__ = other.__defaults__, other.__kwdefaults__


class ChangedCode:
    """Some modules, in which one set of changes is in force at a time."""

    def __init__(
        self,
        server: "Server",
        modules: Mapping[str, types.ModuleType],
        rewrite: Callable[[ast.Module], ast.Module] | None = None,
    ) -> None:
        """`modules` are by file. Each change goes through `rewrite` before it is compiled."""
        self.server, self.rewrite = server, rewrite
        self.namespace = server.loader.namespace(modules)
        self.scopes = {file: vars(module) for file, module in modules.items()}
        self.counter = StepCounter(set(server.loader.programs))
        self.functions = {
            (file, function.original.first): function
            for file, program in server.loader.programs.items()
            if file in modules
            for function in _functions_in(file, program)
        }
        self.caches: list[Any] = []
        self.names_read: set[str] = set()  # by any function
        self.find_live_objects()
        self.compiled = functools.lru_cache(maxsize=4096)(self.compile)
        self.steps_compiling = 0
        self.changes: tuple[CodeChange, ...] | None = ()  # in force
        self.statements: list[types.FunctionType] = []  # those of them that run before each case
        self.replaced: list[tuple[Function, types.FunctionType]] = []  # each with what it was
        self.remember()

    def put(self, attempt: Attempt, counter: StepCounter | None = None) -> Attempted:
        """With no `max_lines`, the run is not counted, which is faster."""
        self.steps_compiling = 0
        try:
            self.install(attempt.changes)
        except Exception:  # an edit need not even compile
            return Attempted(Outcome(fault=Fault("exception", "SyntaxError", "")), 0, _STEPS_A_SYNTAX_ERROR)
        if not attempt.max_lines:
            return Attempted(self.run(attempt), 0, self.steps_compiling)
        counter = counter or self.counter
        with counter.up_to(attempt.max_lines):
            outcome = self.run(attempt)
        was_stopped = outcome.fault is not None and outcome.fault.type in (CUT_OFF, "MemoryError")
        if was_stopped and counter.lines <= attempt.max_lines:  # how far it got depends on the machine
            return Attempted(outcome, 0, _STEPS_A_BLOW_UP)
        steps = self.steps_compiling + counter.steps + len(outcome.answer) // _ANSWER_BYTES_A_STEP
        return Attempted(outcome, counter.lines, steps)

    def run(self, attempt: Attempt) -> Outcome:
        try:
            self.run_statements()
        except BaseException as error:
            return Outcome(fault=fault_of(error, self.counter.files))
        return self.server.put(attempt.probe, attempt.case, self.namespace)

    def keep(self, changes: Sequence[CodeChange]) -> None:
        """Make these changes for good."""
        self.install(tuple(changes))
        self.run_statements()
        self.changes, self.statements, self.replaced = (), [], []
        self.remember()

    def install(self, changes: tuple[CodeChange, ...]) -> None:
        if changes == self.changes:
            return
        self.changes, self.statements = None, []  # until all have compiled
        while self.replaced:
            changed, before = self.replaced.pop()
            changed.become(before)
        self.forget()
        for change in changes:
            function = self.functions.get((change.file, change.first))
            if function is None:
                self.statements.append(self.compiled(change))
            elif function.live:
                self.replaced.append((function, copy_of(function.live[0])))
                function.become(self.compiled(change))
        self.changes = changes

    def remember(self) -> None:
        """The state of the globals, class attributes and default arguments, to which `forget` goes back."""
        self.globals = {file: dict(scope) for file, scope in self.scopes.items()}
        values = [scope[name] for scope in self.scopes.values() for name in self.names_read & scope.keys()]
        for function in self.functions.values():
            if function.owner and function.live:
                owner = function.live[0].__globals__.get(function.owner.name)
                values += getattr(owner, "__dict__", {}).values()
            for live in function.live:
                values += live.__defaults__ or ()
        containers = {id(value): value for value in values if type(value) in _CONTAINERS}
        containers.pop(id(vars(builtins)), None)
        self.containers: list[tuple[Any, Any]] = [(value, value.copy()) for value in containers.values()]

    def forget(self) -> None:
        """So that what one version stored in a global or a cache is not found by the next."""
        for file, scope in self.scopes.items():
            scope.update(self.globals[file])
        for container, contents in self.containers:  # in place, since it may go by several names
            container.clear()
            if isinstance(container, list):
                container.extend(contents)
            else:
                container.update(contents)
        for cache in self.caches:
            cache.cache_clear()

    def run_statements(self) -> None:
        """On copies of the arrays and tables that they use, which they may change."""
        if self.statements:
            self.forget()
        for statements in self.statements:
            scope = statements.__globals__
            for name in statements.__code__.co_names:
                if hasattr(type(scope.get(name)), "copy"):
                    scope[name] = copy.copy(scope[name])
            statements()

    def compile(self, change: CodeChange) -> types.FunctionType:
        """Raises whatever the text, or one of its default arguments, does."""
        function, scope = self.functions.get((change.file, change.first)), self.scopes[change.file]
        owner = function.owner if function else None
        text = _in_its_place(change, owner)
        if function and "super()" in function.original.text and "super()" not in change.text and owner:
            # Code can only take the place of code with the same closure, which `super()` gives a method.
            text += f"\n{' ' * function.node.body[0].col_offset}if False: __class__\n"
        code = compile_alone(self.rewrite(ast.parse(text)) if self.rewrite else text, change.file)
        if function is None:
            made = types.FunctionType(code, scope)
        elif owner is None:
            defined: dict[str, Any] = {}
            exec(code, scope, defined)
            made = defined[function.node.name]
        else:
            defined = {**scope, **getattr(scope.get(owner.name), "__dict__", {})}  # for default arguments
            exec(code, defined)
            members = vars(defined[owner.name]).values()
            made = next(getattr(member, "__func__", member) for member in members if _is_method(member))
        self.steps_compiling += int(len(made.__code__.co_code) * _STEPS_A_BYTE)
        return made

    def find_live_objects(self) -> None:
        """The collector knows them all, wherever a decorator or a table may hold them."""
        by_name: dict[tuple[str, str], list[Function]] = {}
        for (file, _), function in self.functions.items():
            by_name.setdefault((file, function.name), []).append(function)
        for value in gc.get_objects():
            if type(value) is _CachedFunction and self.is_own(value.__wrapped__):
                self.caches.append(value)
            elif self.is_own(value):
                code = value.__code__
                self.names_read |= names_in_code(code)
                for function in by_name.get((code.co_filename, code.co_qualname), ()):
                    if first_line(function.node) <= code.co_firstlineno <= function.original.last:
                        function.live.append(value)

    def is_own(self, value: object) -> bool:
        if type(value) is not types.FunctionType:
            return False
        return value.__globals__ is self.scopes.get(value.__code__.co_filename)


def _is_method(member: object) -> bool:
    """Python itself makes `__new__` a static method."""
    return isinstance(member, types.FunctionType | staticmethod | classmethod)


def _in_its_place(change: CodeChange, owner: ast.ClassDef | None) -> str:
    """Its text with enough before it to compile alone and keep its line numbers."""
    above = "\n" * (change.first - 2)
    if owner:
        return f"{above}class {owner.name}:\n{change.text}"
    if change.text[0].isspace():
        return f"{above}if True:\n{change.text}"
    return "\n" * (change.first - 1) + change.text


def _functions_in(file: str, program: CompiledFile) -> Iterator[Function]:
    for owner, node in program.functions():
        if not (owner and owner.lineno == node.lineno):
            name = f"{owner.name}.{node.name}" if owner else node.name
            first, last = _extent(node, program)
            text = "\n".join(program.lines[first - 1 : last]) + "\n"
            yield Function(name, node, owner, CodeChange(file, first, last, text))


def _extent(node: ast.FunctionDef, program: CompiledFile) -> tuple[int, int]:
    """A function with a syntax error was replaced by one line, at the error. Its text is around that."""
    first, last = node.lineno, node.end_lineno or node.lineno
    if all(note.line != first for note in program.notes) or last > first:
        return first, last
    header = re.compile(rf"\s*def\s+{node.name}\b")
    first = next((at for at in range(first, 0, -1) if header.match(program.lines[at - 1])), first)
    for number, line in enumerate(program.lines[last:], last + 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if len(line) - len(line.lstrip()) <= node.col_offset:
                break
            last = number
    return first, last


@functools.cache
def loaded_code(server: "Server") -> ChangedCode:
    return ChangedCode(server, server.loader.modules)


def serve(server: "Server", payload: bytes) -> bytes:
    request, code = msgpack.decode(payload, type=Attempts), loaded_code(server)
    replies, steps, size = [], 0, 0
    for attempt in request.attempts:
        reply = code.put(attempt)
        if len(reply.outcome.answer) > USUAL_REPLY_BYTES // 2:  # too large to send, so it counts as wrong
            reply.outcome.answer = b""
        reply.outcome.printed = ""
        replies.append(reply)
        steps += reply.steps
        size += len(reply.outcome.answer)
        if steps > request.allowance or size > USUAL_REPLY_BYTES // 4:
            break
    return msgpack.encode(replies)
