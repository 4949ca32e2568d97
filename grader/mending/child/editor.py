"""In the student's process: finding the code that a task runs, and listing the edits to it."""

import ast
import inspect
import re
import sys
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import msgpack

from grader.child.changes import loaded_code
from grader.child.diversion import copy_of, divert
from grader.child.steps import StepCounter
from grader.loader.source_file import CompiledFile
from grader.mending.child.proposals import Evidence, proposals
from grader.mending.child.requests import Prepare, Proposals, Propose
from grader.mending.child.watcher import TOP_LEVEL, Key, Seen, Watcher
from grader.sandbox.changes import Attempt, CodeChange
from grader.sandbox.messages import USUAL_REPLY_BYTES
from grader.source.dependencies import Part, names_in_code, needed_by
from grader.source.edits.draft import Facts, TextEdit, last_line
from grader.source.statements import Definition, Import, names_bound

if TYPE_CHECKING:
    from grader.child.server import Server

MAX_LINES = 150  # of code; a longer function has too many edits to get through
_MAX_PROPOSALS = 1200  # more than the budget lets a search try
_STEPS_A_PROPOSAL = 20
_LOADS_DATA = re.compile(r"\b(read_\w+|load\w*|genfromtxt|open)\(")


class Editor:
    def __init__(self, server: "Server", request: Prepare) -> None:
        loader, self.code, self.target = server.loader, loaded_code(server), request.target
        self.is_misshapen = request.is_misshapen
        self.code.keep(request.applied)
        self.shared = {"__init__"}  # the names that other tasks' code uses
        for target, cost in request.call_costs.items():
            other = _find(loader.modules[loader.file_of(target)], target)
            if type(other) is types.FunctionType:
                self.shared.update(names_in_code(other.__code__))
                divert(other, _unwatched(copy_of(other), cost))
        mended = {(change.file, change.first) for change in request.applied}
        self.signatures: dict[str, list[str]] = {}
        self.editable: dict[Key, tuple[CodeChange, ast.ClassDef | None]] = {}
        for (file, first), function in self.code.functions.items():
            self.signatures[function.name] = [arg.arg for arg in function.node.args.args]
            is_own = function.name not in request.call_costs and (file, first) not in mended
            if is_own and function.live and _length(function.live[0]) < MAX_LINES:
                self.editable[file, function.name] = function.original, function.owner
        self.statements: list[CodeChange] = []
        self.set_above: list[str] = []  # the variables that are set before those statements
        if request.is_variable:
            file = loader.file_of(self.target)
            self.open_statements(file, loader.programs[file], set(request.call_costs))

    def open_statements(self, file: str, program: CompiledFile, other_tasks: set[str]) -> None:
        statements = [statement for statement, _ in program.statements]
        chosen = _statements_that_work_out(self.target, statements, other_tasks)
        if chosen:
            first, last = chosen[0].lineno, last_line(chosen[-1])
            text = "\n".join(program.lines[first - 1 : last]) + "\n"
            self.statements = [CodeChange(file, first, last, text)]
            self.editable[file, TOP_LEVEL] = self.statements[0], None
            above = [statement for statement in statements if statement.lineno < first]
            self.set_above = sorted({name for statement in above for name in names_bound(statement)})

    def propose(self, request: Propose) -> Proposals:
        watcher = Watcher(self.code.counter.files)
        failing = [self.watch(watcher, attempt) for attempt in request.failing]
        passing = [self.watch(watcher, attempt) for attempt in request.passing]
        changed = {(change.file, change.first): change for change in request.failing[0].changes}
        texts: list[CodeChange] = []
        found: list[tuple[int, TextEdit]] = []
        for key in list(failing[0].lines):
            if key in self.editable:
                original, owner = self.editable[key]
                text = changed.get((original.file, original.first), original)
                evidence = Evidence(key, failing, passing, self.completed(watcher.facts[key], key))
                edits = proposals(text, owner, evidence, self.extra_cost(key[1]))
                found += [(len(texts), edit) for edit in edits]
                texts.append(text)
        found.sort(key=lambda pair: pair[1].cost)
        steps = sum(2 * seen.steps for seen in failing + passing) + _STEPS_A_PROPOSAL * len(found)
        return Proposals(texts, _as_many_as_fit(found), steps)

    def watch(self, watcher: Watcher, attempt: Attempt) -> Seen:
        seen = watcher.seen = Seen()
        self.code.forget()  # or a cache would hide the lines that filled it
        attempted = self.code.put(attempt, watcher)
        seen.steps = attempted.steps
        if not attempted.outcome.fault:
            seen.error = seen.error_at = None  # their code caught it
        return seen

    def completed(self, facts: Facts, key: Key) -> Facts:
        """With what surrounds the function."""
        scope = self.code.scopes[key[0]]
        facts.signatures, facts.globals = self.signatures, set(scope)
        facts.is_misshapen = self.is_misshapen
        facts.modules = {
            value.__name__: name for name, value in scope.items() if type(value) is types.ModuleType
        }
        if key[1] == TOP_LEVEL:  # the tables and arrays from above stand as its parameters
            facts.given = [name for name in self.set_above if hasattr(type(scope.get(name)), "shape")]
        return facts

    def extra_cost(self, function: str) -> float:
        """Code that other tasks run too is less likely to hold a fault of this one."""
        if function in (self.target, TOP_LEVEL):
            return 0
        return 1 if function.rpartition(".")[2] in self.shared else 0.15


def _find(module: object, target: str) -> object:
    for name in target.split("."):
        module = inspect.getattr_static(module, name, None)
    return module


def _length(function: types.FunctionType) -> int:
    return len({line for _, _, line in function.__code__.co_lines()})


def _as_many_as_fit(edits: list[tuple[int, TextEdit]]) -> list[tuple[int, TextEdit]]:
    """In one reply."""
    edits, size = edits[:_MAX_PROPOSALS], 0
    for count, (_, edit) in enumerate(edits):
        size += len(edit.text)
        if size > USUAL_REPLY_BYTES // 2:
            return edits[:count]
    return edits


def _statements_that_work_out(
    variable: str, statements: list[ast.stmt], other_tasks: set[str]
) -> list[ast.stmt]:
    """Back from the last that sets it, as far as a definition, another task or the loading of data."""
    parts = [Part(statement) for statement in statements]
    setters = [at for at, part in enumerate(parts) if variable in part.writes]
    if not setters or isinstance(statements[setters[-1]], Definition | Import):
        return []
    last = parts[setters[-1]]
    near = [last]
    for part in reversed(parts[: setters[-1]]):
        is_foreign = isinstance(part.node, Definition | Import) or other_tasks.intersection(part.names)
        if is_foreign or _LOADS_DATA.search(ast.unparse(part.node)):
            break
        near.insert(0, part)
    needed = needed_by([part for part in near if variable in part.writes], near)
    if all(part.reads <= {variable} for part in needed):
        return []  # an answer that was typed in has no faulty line, and edits to it would be guesses
    return [part.node for part in needed]


def _unwatched(function: Callable[..., Any], cost: int) -> Callable[..., Any]:
    """Another task's function runs unwatched, so that its code has no bearing on this task's search."""

    def call(*args: Any, **kwargs: Any) -> Any:
        tracer = sys.gettrace()
        counter = getattr(tracer, "__self__", None)
        if not isinstance(counter, StepCounter):  # one such function has called another
            return function(*args, **kwargs)
        size = sum(value.size for value in (*args, *kwargs.values()) if type(value) is np.ndarray)
        counter.call_costs += cost + min(
            size, 100 + size // 10
        )  # large arrays are seldom walked item by item
        sys.settrace(None)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(tracer)

    return call


_decode = msgpack.Decoder(Prepare | Propose).decode
_editors: dict["Server", Editor] = {}


def serve(server: "Server", payload: bytes) -> bytes:
    request = _decode(payload)
    if isinstance(request, Prepare):
        _editors[server] = Editor(server, request)
        return msgpack.encode(_editors[server].statements)
    return msgpack.encode(_editors[server].propose(request))
