"""In the solution's process: making a changed copy of its module, and putting a case to that copy."""

import __future__

import ast
import copy
import functools
import itertools
import time
import types
from typing import TYPE_CHECKING

from msgspec import msgpack

from grader.data import wire
from grader.data.patterns import Tolerance, same_as
from grader.mending.child.steps import StepCounter, prepare_clock
from grader.sandbox.faults import fault_of
from grader.sandbox.messages import Outcome, Probe
from grader.variants.messages import CUT_OFF, Program, Question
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
    program, probe, case = question.program, question.probe, question.case
    if question.wants_steps:
        steps, calls = _solutions_steps(server, program.file, probe, case)
        return msgpack.encode(steps + calls // _CALLS_A_STEP)
    try:
        module, ties = _made(server, program, question.every_tie, question.exact, question.max_paths)
    except Exception as error:
        return msgpack.encode([Outcome(fault=fault_of(error, server.request.files))])
    is_solution, runs = program == Program(program.file), itertools.count()

    def answer() -> Outcome:
        # A known mistake is the author's own code, and may be slower than the solution.
        if (is_solution and next(runs) == 0) or program.lines is None:
            return server.put(probe, case, module)
        limit = _TIMES_THE_SOLUTION * _solutions_steps(server, program.file, probe, case)[0] + _SPARE_STEPS
        with _counter(server).counting(limit):
            outcome = server.put(probe, case, module)
        if outcome.fault and outcome.fault.type == CUT_OFF and not is_solution:
            raise _Runaway(outcome)
        return outcome

    try:
        return msgpack.encode(ties.every_answer(answer, _are_alike) if question.every_tie else [answer()])
    except _Runaway as runaway:
        return msgpack.encode([runaway.outcome])


def _are_alike(first: Outcome, second: Outcome) -> bool:
    """But for rounding, which the order of a sum changes."""
    if first.fault or second.fault:
        return (first.fault and first.fault.type) == (second.fault and second.fault.type)
    if first.answer == second.answer:
        return True
    return same_as(wire.decode_answer(first.answer), _ROUNDING).accepts(wire.decode_answer(second.answer))


@functools.cache
def _counter(server: "Server") -> StepCounter:
    prepare_clock(server.request.files)
    return StepCounter(server.request.files)


@functools.lru_cache(maxsize=1024)
def _solutions_steps(server: "Server", file: str, probe: Probe, case: bytes) -> tuple[int, int]:
    """With the number of calls that libraries make meanwhile."""
    module, counter = server.loader.namespace({file: _copy_of(server, Program(file))}), _counter(server)
    start = time.process_time()
    with counter.counting(_NO_LIMIT):
        server.put(probe, case, module)
    return counter.lines + _STEPS_A_SECOND * int(time.process_time() - start), counter.calls


@functools.lru_cache(maxsize=2)
def _made(
    server: "Server", program: Program, every_tie: bool, exact: bool, max_paths: int
) -> tuple[types.ModuleType, TieBreaker]:
    ties = TieBreaker(exact=exact, max_paths=max_paths)
    copies = {program.file: _copy_of(server, program, ties if every_tie else None)}
    others = [file for file in server.request.definitions if file != program.file]
    if every_tie and others:  # a task may call one in another file that makes a choice
        copies |= {file: _copy_of(server, Program(file), ties) for file in others}
        _link(copies, server.loader.modules)
    return server.loader.namespace(copies), ties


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


def _copy_of(server: "Server", program: Program, ties: TieBreaker | None = None) -> types.ModuleType:
    """With functions, classes and containers of its own, so that no program leaves a trace for the next.

    Other top-level statements are not run again, since a notebook's may take minutes.
    """
    original = server.loader.modules[program.file]
    module = types.ModuleType(original.__name__)
    scope = vars(module)
    (ties or TieBreaker()).install(scope)
    if program.lines is None:
        scope.update({name: value for name, value in vars(original).items() if name.startswith("__")})
        exec(_compiled(program, bool(ties)), scope)
        return module
    for name, value in vars(original).items():
        is_container = isinstance(value, dict | list | set) and not name.startswith("__")
        scope[name] = copy.copy(value) if is_container else value
    first, last = program.lines
    for statement, code in server.loader.programs[program.file].statements:
        if first <= statement.lineno <= last:
            if statement.end_lineno == last:
                exec(_compiled(program, bool(ties)), scope)
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            exec(_with_choices(statement, program.file) if ties else code, scope)
    return module


@functools.lru_cache(maxsize=4096)
def _compiled(program: Program, leaves_choices: bool) -> types.CodeType:
    tree = ast.parse(program.text)
    return _compile(with_choices(tree) if leaves_choices else tree, program.file)


@functools.cache
def _with_choices(statement: ast.stmt, file: str) -> types.CodeType:
    return _compile(with_choices(ast.Module([copy.deepcopy(statement)], [])), file)


def _compile(tree: ast.Module, file: str) -> types.CodeType:
    flags = __future__.annotations.compiler_flag
    code: types.CodeType = compile(tree, file, "exec", flags, dont_inherit=True)
    return code
