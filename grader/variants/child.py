"""In the solution's process: making a changed copy of its module, and putting a case to that copy."""

import __future__

import ast
import copy
import functools
import time
import types
from typing import TYPE_CHECKING

from msgspec import msgpack

from grader.mending.child.steps import StepCounter, prepare_clock
from grader.sandbox.child.calls import fault_of
from grader.sandbox.child.messages import Outcome, Probe
from grader.variants.messages import Program, Question
from grader.variants.ties import TieBreaker

if TYPE_CHECKING:
    from grader.sandbox.child.server import Server

# A variant may loop for ever. It is stopped by a count of steps, so that every machine stops the same ones.
_TIMES_THE_SOLUTION, _SPARE_STEPS = 5, 1000
_NO_LIMIT = 10**9
# One line can be a long call to a library. Whole tenths of a second are counted as steps too.
_STEPS_A_TENTH_OF_A_SECOND = 5000


def serve(server: "Server", payload: bytes) -> bytes:
    question = msgpack.decode(payload, type=Question)
    try:
        module, ties = _made(server, question.program, question.every_tie)
    except Exception as error:
        return msgpack.encode([Outcome(fault=fault_of(error, server.request.files))])

    def answer() -> Outcome:
        if question.program.lines is None:  # the author's own code, which may be slower than the solution
            return _put(server, module, question.probe, question.case)
        limit = _TIMES_THE_SOLUTION * _solutions_steps(server, question.probe, question.case) + _SPARE_STEPS
        with _counter(server).counting(limit):
            return _put(server, module, question.probe, question.case)

    return msgpack.encode(ties.every_answer(answer) if question.every_tie else [answer()])


def _put(server: "Server", module: types.ModuleType, probe: Probe, case: bytes) -> Outcome:
    solution, server.module = server.module, module
    try:
        return server.put(probe, case)
    finally:
        server.module = solution


@functools.cache
def _counter(server: "Server") -> StepCounter:
    prepare_clock(server.request.files)
    return StepCounter(server.request.files)


@functools.lru_cache(maxsize=1024)
def _solutions_steps(server: "Server", probe: Probe, case: bytes) -> int:
    module, counter = _copy_of(server, Program(server.loader.main_file)), _counter(server)
    start = time.process_time()
    with counter.counting(_NO_LIMIT):
        _put(server, module, probe, case)
    return counter.lines + _STEPS_A_TENTH_OF_A_SECOND * int(10 * (time.process_time() - start))


@functools.lru_cache(maxsize=1)
def _made(server: "Server", program: Program, every_tie: bool) -> tuple[types.ModuleType, TieBreaker]:
    module, ties = _copy_of(server, program), TieBreaker()
    if every_tie:
        ties.install(vars(module))
    return module, ties


def _copy_of(server: "Server", program: Program) -> types.ModuleType:
    """With functions, classes and containers of its own, so that no program leaves a trace for the next.

    Other top-level statements are not run again, since a notebook's may take minutes.
    """
    module = types.ModuleType(server.module.__name__)
    scope = vars(module)
    scope["either"] = lambda first, *others, anew=False: first
    if program.lines is None:
        scope.update({name: value for name, value in vars(server.module).items() if name.startswith("__")})
        exec(_compiled(program), scope)
        return module
    for name, value in vars(server.module).items():
        is_container = isinstance(value, dict | list | set) and not name.startswith("__")
        scope[name] = copy.copy(value) if is_container else value
    first, last = program.lines
    for statement, code in server.loader.programs[program.file].statements:
        if first <= statement.lineno <= last:
            if statement.end_lineno == last:
                exec(_compiled(program), scope)
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            exec(code, scope)
    return module


@functools.lru_cache(maxsize=4096)
def _compiled(program: Program) -> types.CodeType:
    flags = __future__.annotations.compiler_flag
    code: types.CodeType = compile(program.text, program.file, "exec", flags, dont_inherit=True)
    return code
