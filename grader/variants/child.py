"""In the solution's process: putting a case to a variant or a known mistake, with every tie-break."""

import ast
import copy
import functools
import itertools
import time
import types
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import msgpack

from grader.child.changes import ChangedCode, loaded_code
from grader.data import wire
from grader.data.patterns import Tolerance, same_as
from grader.loader.source_file import compile_alone
from grader.sandbox.changes import CUT_OFF, Attempt
from grader.sandbox.faults import fault_of
from grader.sandbox.messages import Outcome, Probe
from grader.source.statements import Definition, first_line
from grader.variants.messages import Question
from grader.variants.ties import TieBreaker, with_choices

if TYPE_CHECKING:
    from grader.child.server import Server

# A variant may loop for ever. It is stopped by a count of steps, so that every machine stops the same ones.
_TIMES_THE_SOLUTION, _SPARE_STEPS = 5, 1000
_CALLS_A_STEP = 4  # in what a case costs, since one line of pandas makes hundreds
_NO_LIMIT = 10**9
# One line can be a long call to a library. Whole seconds count too: less would vary from run to run.
_STEPS_A_SECOND = 50_000
_ROUNDING = Tolerance(absolute=1e-12, relative=1e-9)


class _Runaway(Exception):
    """A variant was cut off, and might be under each other tie-break too."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def serve(server: "Server", payload: bytes) -> bytes:
    question = msgpack.decode(payload, type=Question)
    try:
        if question.wants_steps:
            lines, calls = _solutions_steps(server, question.probe, question.case)
            return msgpack.encode(lines + calls // _CALLS_A_STEP)
        return msgpack.encode(_outcomes(server, question))
    except _Runaway as runaway:
        return msgpack.encode([runaway.outcome])
    finally:
        loaded_code(server).install(())  # the process answers for the solution itself too


def _outcomes(server: "Server", question: Question) -> list[Outcome] | None:
    program = question.program
    ties = _tie_breaker(question.exact, question.max_paths) if question.every_tie else None
    if program.text:
        try:
            module = _with_file_replaced(server, program.file, program.text, ties)
        except Exception as error:
            return [Outcome(fault=fault_of(error, server.request.files))]
        # A known mistake is the author's own code, and may be slower than the solution.
        answer: Callable[[], Outcome] = functools.partial(server.put, question.probe, question.case, module)
    else:
        answer = _within_steps(
            server, _leaving_choices(server, ties) if ties else loaded_code(server), question
        )
    return ties.every_answer(answer, _are_alike) if ties else [answer()]


def _within_steps(server: "Server", code: ChangedCode, question: Question) -> Callable[[], Outcome]:
    change, probe, case = question.program.change, question.probe, question.case
    runs = itertools.count()

    def answer() -> Outcome:
        max_lines = 0  # the solution with its own choices is known to stop
        if change or next(runs):
            max_lines = _TIMES_THE_SOLUTION * _solutions_steps(server, probe, case)[0] + _SPARE_STEPS
        outcome = code.put(Attempt((change,) if change else (), probe, case, max_lines)).outcome
        if change and outcome.fault and outcome.fault.type == CUT_OFF:
            raise _Runaway(outcome)
        return outcome

    return answer


def _are_alike(first: Outcome, second: Outcome) -> bool:
    """But for rounding, which the order of a sum changes."""
    if first.fault or second.fault:
        return (first.fault and first.fault.type) == (second.fault and second.fault.type)
    if first.answer == second.answer:
        return True
    return same_as(wire.decode_answer(first.answer), _ROUNDING).accepts(wire.decode_answer(second.answer))


@functools.lru_cache(maxsize=1024)
def _solutions_steps(server: "Server", probe: Probe, case: bytes) -> tuple[int, int]:
    """Its lines, and the calls that libraries make meanwhile."""
    code, start = loaded_code(server), time.process_time()
    code.forget()
    lines = code.put(Attempt((), probe, case, _NO_LIMIT)).lines
    return lines + _STEPS_A_SECOND * int(time.process_time() - start), code.counter.calls


@functools.cache
def _tie_breaker(exact: bool, max_paths: int) -> TieBreaker:
    return TieBreaker(exact=exact, max_paths=max_paths)


@functools.cache
def _leaving_choices(server: "Server", ties: TieBreaker) -> ChangedCode:
    """A copy of the solution whose free choices are made by `ties`."""
    copies = {file: _copy_of(server, file, ties) for file in server.request.definitions}
    _link(copies, server.loader.modules)
    return ChangedCode(server, copies, with_choices)


@functools.lru_cache(maxsize=2)
def _with_file_replaced(server: "Server", file: str, text: str, ties: TieBreaker | None) -> types.ModuleType:
    original = server.loader.modules[file]
    module = types.ModuleType(original.__name__)
    scope = vars(module)
    (ties or TieBreaker()).install(scope)
    scope.update({name: value for name, value in vars(original).items() if name.startswith("__")})
    for statement in _statements_of(text):
        exec(_compiled(statement, file, bool(ties)), scope)
    copies = {file: module}
    others = [other for other in server.request.definitions if other != file]
    if ties and others:  # a task may call one in another file that makes a choice
        copies |= {other: _copy_of(server, other, ties) for other in others}
        _link(copies, server.loader.modules)
    return server.loader.namespace(copies)


def _link(copies: dict[str, types.ModuleType], originals: dict[str, types.ModuleType]) -> None:
    """Where one copy has imported another file, or a function or class of it, it gets that file's copy."""
    successors: dict[int, object] = {}
    for file, module in copies.items():
        original = originals[file]
        successors[id(original)] = module
        for name, value in vars(original).items():
            if callable(value) and getattr(value, "__module__", None) == original.__name__:
                successors[id(value)] = vars(module).get(name, value)
    for scope in map(vars, copies.values()):
        scope.update(
            {name: successors[id(value)] for name, value in scope.items() if id(value) in successors}
        )


def _copy_of(server: "Server", file: str, ties: TieBreaker) -> types.ModuleType:
    """With functions, classes and containers of its own.

    Other top-level statements are not run again, since a notebook's may take minutes.
    """
    original = server.loader.modules[file]
    module = types.ModuleType(original.__name__)
    scope = vars(module)
    ties.install(scope)
    copies: dict[int, object] = {}  # two names for one container stay so
    for name, value in vars(original).items():
        is_container = isinstance(value, dict | list | set) and not name.startswith("__")
        scope[name] = copies.setdefault(id(value), copy.copy(value)) if is_container else value
    for statement, _ in server.loader.programs[file].statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            exec(_with_choices(statement, file), scope)
    return module


@functools.cache
def _with_choices(statement: ast.stmt, file: str) -> types.CodeType:
    return compile_alone(with_choices(ast.Module([copy.deepcopy(statement)], [])), file)


@functools.lru_cache(maxsize=1024)
def _statements_of(text: str) -> list[str]:
    """Known mistakes have most of theirs in common, so each is compiled by itself."""
    lines = text.split("\n")
    return [
        "\n".join(lines[first_line(node) - 1 : node.end_lineno])
        if isinstance(node, Definition)
        else ast.unparse(node)
        for node in ast.parse(text).body
    ]


@functools.lru_cache(maxsize=4096)
def _compiled(statement: str, file: str, leaves_choices: bool) -> types.CodeType:
    return compile_alone(with_choices(ast.parse(statement)) if leaves_choices else statement, file)
