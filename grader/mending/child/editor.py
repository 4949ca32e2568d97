"""Serving the grader's requests: versions of the student's code are made, swapped in and run."""

import inspect
import types
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from msgspec import msgpack

from grader.child.diversion import copy_of, divert
from grader.mending.child import requests
from grader.mending.child.functions import TOP_LEVEL, Function, defined_functions
from grader.mending.child.proposals import Evidence, proposals
from grader.mending.child.requests import CUT_OFF, Proposals, Ran, Rewrite
from grader.mending.child.steps import StepCounter, at_a_fee, prepare_clock
from grader.mending.child.top_level import top_level_of
from grader.mending.child.watcher import Seen, Watcher
from grader.sandbox.faults import fault_of
from grader.sandbox.messages import USUAL_REPLY_BYTES, Outcome
from grader.source.edits.draft import TextEdit

if TYPE_CHECKING:
    from grader.child.server import Server

MAX_PROPOSALS = 4000  # more than the budget lets a search try
# Other work, as the number of steps that take about as long.
_STEPS_A_BYTE = 1.5  # of compiled code, in which comments and docstrings take no room
_STEPS_A_PROPOSAL = 20
_STEPS_A_CUT = 2000
_STEPS_A_BLOW_UP = 100_000  # that the clock or the limit on memory had to stop


@dataclass(eq=False)
class Version:
    """Its parent, with one more edit."""

    parent: "Version | None"
    function: Function
    before: str
    edit: TextEdit
    compiled: Any = None  # a function, once it has been tried

    @property
    def text(self) -> str:
        return self.edit.applied_to(self.before)

    @property
    def line_as_handed_in(self) -> int:
        line = self.edit.line
        for earlier in reversed(_history(self.parent)):
            if earlier.function is self.function:
                start = self.function.first + earlier.before.count("\n", 0, earlier.edit.start)
                if line >= start:
                    line = max(start, line - earlier.text.count("\n") + earlier.before.count("\n"))
        return min(line, self.function.last)


class Editor:
    def __init__(self, server: "Server", request: requests.Open) -> None:
        self.server, self.files = server, set(server.loader.programs)
        self.cases = [(probe, case) for probe, cases in request.checks for case in cases]
        defined = defined_functions(server.loader.programs)
        by_place = {(function.file, function.first): function for function in defined.values()}
        mended = [by_place.get((rewrite.file, rewrite.first)) for rewrite in request.applied]
        for function, rewrite in zip(mended, request.applied, strict=True):
            if function is None:  # the statements that set a variable
                exec(rewrite.text, vars(server.loader.modules[rewrite.file]))
            elif function.live:
                function.become(function.compile(rewrite.text))
        self.shared = {"__init__"}  # the names that other tasks' code uses
        for target, fee in request.fees.items():
            other = _find(server.loader.modules[server.loader.file_of(target)], target)
            if type(other) is types.FunctionType:
                self.shared.update(_names_in(other.__code__))
                divert(other, at_a_fee(copy_of(other), fee))
        self.target = request.target
        self.signatures = {function.name: function.parameters for function in defined.values()}
        self.functions = {
            key: function
            for key, function in defined.items()
            if function.is_editable and function not in mended and function.name not in request.fees
        }
        self.top_level, file = None, server.loader.file_of(self.target)
        if any(probe.is_variable for probe, _ in request.checks):
            program, scope = server.loader.programs[file], vars(server.loader.modules[file])
            self.top_level = top_level_of(self.target, set(request.fees), file, program, scope)
        if self.top_level:
            self.functions[file, TOP_LEVEL] = self.top_level
        self.originals = {function: copy_of(function.live[0]) for function in self.functions.values()}
        self.versions: list[Version | None] = [None]
        self.installed: Version | None = None
        self.counter = StepCounter(self.files)
        prepare_clock(self.files)

    def install(self, version: Version | None) -> int:
        """Returns the steps that compiling took."""
        steps = 0
        if version is not self.installed:
            for edited in _history(self.installed):
                edited.function.become(self.originals[edited.function])
            self.installed = None
            if version and not version.compiled:
                version.compiled = version.function.compile(version.text)
                steps = int(len(version.compiled.__code__.co_code) * _STEPS_A_BYTE)
            self.installed = version
            for edited in _history(version):
                edited.function.become(edited.compiled)
        return steps

    def run(self, counter: StepCounter, number: int, case: int, limit: int) -> Ran:
        try:
            steps = self.install(self.versions[number])
        except Exception:  # an edit need not even compile
            return Ran(200, fault="SyntaxError")
        with counter.counting(limit):
            outcome = self.put(case)
        if outcome.fault and outcome.fault.type in (CUT_OFF, "MemoryError"):
            extra = _STEPS_A_CUT if counter.lines > limit else _STEPS_A_BLOW_UP
            return Ran(steps + limit + extra, fault=CUT_OFF)
        answer = outcome.answer if len(outcome.answer) < USUAL_REPLY_BYTES // 2 else b""
        fault = outcome.fault.type if outcome.fault else None
        return Ran(steps + counter.steps + len(answer) // 8, answer, outcome.changed, fault, counter.lines)

    def put(self, case: int) -> Outcome:
        if self.top_level:
            try:
                self.top_level.run()
            except BaseException as error:
                return Outcome(fault=fault_of(error, self.files))
        return self.server.put(*self.cases[case])

    def try_out(self, request: requests.Try) -> list[Ran]:
        runs: list[Ran] = []
        steps = size = 0
        for run in request.runs:
            runs.append(self.run(self.counter, *run))
            steps, size = steps + runs[-1].steps, size + len(runs[-1].answer)
            if steps > request.allowance or size > USUAL_REPLY_BYTES // 4:
                break
        return runs

    def propose(self, request: requests.Propose) -> Proposals:
        base, watcher = self.versions[request.version], Watcher(self.files)
        runs, steps = [], 0
        for case, limit in (*request.failing, *request.passing):
            watcher.seen = Seen()
            ran = self.run(watcher, request.version, case, limit)
            if not ran.fault:
                watcher.seen.error = watcher.seen.error_at = None  # their code caught it
            runs.append(watcher.seen)
            steps += 2 * ran.steps
        failing, passing = runs[: len(request.failing)], runs[len(request.failing) :]
        texts = {edited.function: edited.text for edited in _history(base)}
        found: dict[tuple[Function, int, int, str], Version] = {}
        for key in list(failing[0].lines):
            if function := self.functions.get(key):
                facts, names = watcher.facts[key], function.live[0].__globals__
                facts.signatures, facts.globals = self.signatures, set(names)
                facts.modules = {v.__name__: k for k, v in names.items() if type(v) is types.ModuleType}
                if function is self.top_level:
                    facts.given = self.top_level.given
                evidence = Evidence(key, failing, passing, facts)
                text = texts.get(function, function.text)
                for edit in sorted(proposals(function, text, evidence, self.extra_cost(function))):
                    found.setdefault((function, *edit[3:]), Version(base, function, text, edit))
        ranked = sorted(found.values(), key=lambda version: version.edit.cost)[:MAX_PROPOSALS]
        self.versions += ranked
        costs = [version.edit.cost for version in ranked]
        return Proposals(len(self.versions) - len(ranked), costs, steps + _STEPS_A_PROPOSAL * len(found))

    def extra_cost(self, function: Function) -> float:
        """Code that other tasks run too is less likely to hold a fault of this one."""
        if function.name in (self.target, TOP_LEVEL):
            return 0
        return 1 if function.name.rpartition(".")[2] in self.shared else 0.15

    def describe(self, number: int) -> list[Rewrite]:
        version = self.versions[number]
        return [
            Rewrite(
                v.function.file, v.function.first, v.function.last, v.text, v.line_as_handed_in, v.edit.kind
            )
            for v in _history(version)
        ]


def _history(version: Version | None) -> list[Version]:
    """The edits that lead to it, the earliest first. None is the code as it was handed in."""
    return [*_history(version.parent), version] if version else []


def _names_in(code: types.CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, types.CodeType))
    return set(code.co_names).union(*inner)


def _find(module: object, target: str) -> object:
    for name in target.split("."):
        module = inspect.getattr_static(module, name, None)
    return module


_decode = msgpack.Decoder(requests.Request).decode
_editors: list[Editor] = []


def serve(server: "Server", payload: bytes) -> bytes:
    reply: object = None
    match _decode(payload):
        case requests.Open() as request:
            _editors.append(Editor(server, request))
        case requests.Propose() as request:
            reply = _editors[-1].propose(request)
        case requests.Try() as request:
            reply = _editors[-1].try_out(request)
        case requests.Describe(version=number):
            reply = _editors[-1].describe(number)
    return msgpack.encode(reply)
