"""Serving the grader's requests: versions of the student's code are made, swapped in and run."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from msgspec import msgpack

from grader.sandbox.child.mending import requests
from grader.sandbox.child.mending.draft import Edit
from grader.sandbox.child.mending.functions import Function, Key, editable_functions
from grader.sandbox.child.mending.proposals import Evidence, proposals
from grader.sandbox.child.mending.requests import CUT_OFF, Proposals, Ran, Rewrite
from grader.sandbox.child.mending.steps import Counter, Watcher, prepare_clock
from grader.sandbox.child.messages import MAX_REPLY_BYTES

if TYPE_CHECKING:
    from grader.sandbox.child.server import Server

MAX_PROPOSALS = 4000
# Other work, as the number of steps that take about as long.
_STEPS_A_CHARACTER = 1.5  # compiled
_STEPS_A_PROPOSAL = 20
_STEPS_A_CUT = 2000
_STEPS_A_BLOW_UP = 100_000  # that the clock or the limit on memory had to stop
_SHARED = 1.2  # the added cost of editing a helper that another task calls too


@dataclass(eq=False)
class Version:
    """Its parent, with one more edit."""

    parent: "Version | None"
    function: Function
    before: str
    edit: Edit
    compiled: Any = None  # a function, once it has been tried

    @property
    def text(self) -> str:
        return self.before[: self.edit.start] + self.edit.text + self.before[self.edit.end :]

    @property
    def history(self) -> "list[Version]":
        return [*(self.parent.history if self.parent else []), self]

    @property
    def line_as_handed_in(self) -> int:
        line = self.edit.line
        for earlier in reversed(self.history[:-1]):
            if earlier.function is self.function:
                start = self.function.first + earlier.before.count("\n", 0, earlier.edit.start)
                if line >= start:
                    line = max(start, line - earlier.text.count("\n") + earlier.before.count("\n"))
        return min(line, self.function.last)


class Workshop:
    def __init__(self, server: "Server", request: requests.Open) -> None:
        self.server, self.files = server, set(server.loader.programs)
        self.cases = [(probe, case) for probe, cases in request.checks for case in cases]
        self.functions = editable_functions(server.loader.programs)
        self.spared = set(request.spared)
        by_place = {(function.file, function.first): function for function in self.functions.values()}
        for rewrite in request.applied:
            function = by_place[rewrite.file, rewrite.first]
            function.become(function.compile(rewrite.text))
            self.spared.add(function.name)
        self.originals = {function: function.copy_of_live() for function in self.functions.values()}
        self.versions: list[Version | None] = [None]
        self.installed: Version | None = None
        self.counter = Counter(self.files)
        prepare_clock(self.files)

    def install(self, version: Version | None) -> int:
        """Returns the steps that compiling took."""
        steps = 0
        if version is not self.installed:
            for edited in self.installed.history if self.installed else ():
                edited.function.become(self.originals[edited.function])
            self.installed = None
            if version and not version.compiled:
                version.compiled = version.function.compile(version.text)
                steps = int(len(version.before) * _STEPS_A_CHARACTER)
            self.installed = version
            for edited in version.history if version else ():
                edited.function.become(edited.compiled)
        return steps

    def run(self, counter: Counter, number: int, case: int, limit: int) -> Ran:
        try:
            steps = self.install(self.versions[number])
        except Exception:  # an edit need not even compile
            return Ran(200, fault="SyntaxError")
        with counter.counting(limit):
            outcome = self.server.put(*self.cases[case])
        if outcome.fault and outcome.fault.type in (CUT_OFF, "MemoryError"):
            extra = _STEPS_A_CUT if counter.lines > limit else _STEPS_A_BLOW_UP
            return Ran(steps + limit + extra, fault=CUT_OFF)
        answer = outcome.answer if len(outcome.answer) < MAX_REPLY_BYTES // 2 else b""
        fault = outcome.fault.type if outcome.fault else None
        return Ran(steps + counter.steps + len(answer) // 8, answer, outcome.changed, fault, counter.lines)

    def try_out(self, request: requests.Try) -> list[Ran]:
        runs: list[Ran] = []
        steps = size = 0
        for run in request.runs:
            runs.append(self.run(self.counter, *run))
            steps, size = steps + runs[-1].steps, size + len(runs[-1].answer)
            if steps > request.allowance or size > MAX_REPLY_BYTES // 4:
                break
        return runs

    def propose(self, request: requests.Propose) -> Proposals:
        base = self.versions[request.version]
        watcher = Watcher(self.files, lambda key: key[1] in self.spared)
        steps, error, error_at = 0, None, None
        coverage: list[dict[Key, set[int]]] = []
        for case, limit in (*request.failing, *request.passing):
            watcher.begin_case()
            ran = self.run(watcher, request.version, case, limit)
            if ran.fault and not coverage:
                error, error_at = watcher.error, watcher.error_at
            coverage.append(watcher.ran)
            steps += 2 * ran.steps
        texts = {edited.function: edited.text for edited in (base.history if base else ())}
        found: dict[tuple[Function, int, int, str], tuple[Edit, Function, str]] = {}
        for key in list(coverage[0]):
            if function := self.functions.get(key):
                lines, count = [ran[key] for ran in coverage], len(request.failing)
                error_line = error_at[1] if error_at and error_at[0] == key else None
                seen = Evidence(lines[:count], lines[count:], watcher.sorts[key], error, error_line)
                text = texts.get(function, function.text)
                extra = _SHARED * self.is_shared(function)
                for edit in sorted(proposals(function, text, seen, extra)):
                    found.setdefault((function, *edit[3:]), (edit, function, text))
        ranked = sorted(found.values(), key=lambda entry: entry[0].cost)[:MAX_PROPOSALS]
        first = len(self.versions)
        self.versions += [Version(base, function, text, edit) for edit, function, text in ranked]
        return Proposals(first, [entry[0].cost for entry in ranked], steps + _STEPS_A_PROPOSAL * len(found))

    def is_shared(self, function: Function) -> bool:
        call = re.compile(rf"\b{function.name.rpartition('.')[2]}\(")
        return any(other.name in self.spared and call.search(other.text) for other in self.functions.values())

    def describe(self, number: int) -> list[Rewrite]:
        version = self.versions[number]
        return [
            Rewrite(
                v.function.file, v.function.first, v.function.last, v.text, v.line_as_handed_in, v.edit.kind
            )
            for v in (version.history if version else ())
        ]


_decode = msgpack.Decoder(requests.Request).decode
_workshops: list[Workshop] = []


def serve(server: "Server", payload: bytes) -> bytes:
    reply: object = None
    match _decode(payload):
        case requests.Open() as request:
            _workshops.append(Workshop(server, request))
        case requests.Propose() as request:
            reply = _workshops[-1].propose(request)
        case requests.Try() as request:
            reply = _workshops[-1].try_out(request)
        case requests.Describe(version=number):
            reply = _workshops[-1].describe(number)
    return msgpack.encode(reply)
