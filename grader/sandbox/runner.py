"""One assignment of one submission, ready to answer cases. A process that breaks is replaced."""

import contextlib
import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Self, TypeVar

from msgspec import MsgspecError, msgpack
from msgspec.structs import replace

from grader.errors import GraderError
from grader.result import Frame, Note
from grader.sandbox.changes import Attempt, Attempted, Attempts
from grader.sandbox.channel import OUT_OF_TIME, Budget, Channel, Clock, OverLimit, ProcessLost, forgery
from grader.sandbox.limits import Limits
from grader.sandbox.messages import (
    VALUES_PER_MB,
    WHOLE_FILE,
    Ask,
    Fault,
    Load,
    Loaded,
    Outcome,
    Probe,
    Proceed,
    Ready,
    Remote,
    Reply,
    Request,
    Service,
    StandIns,
    Starting,
    Statement,
    Target,
)
from grader.sandbox.process import Process
from grader.source.scan import decode

Answer = TypeVar("Answer")
Expected = TypeVar("Expected", Outcome, Service, Remote)
Launch = Callable[[Limits, tuple[str, ...]], Process]  # given the packages that a test needs besides
MAX_SKIPPED_STATEMENTS = 6  # each may cost a whole time limit to find
MAX_TEXT = 1000  # of a message, whose length the student's code chooses
_SET_UP_SECONDS = 60  # for a process to be confined; it takes milliseconds unless the machine is stalled


@dataclass
class _Peaks:
    memory_mb: int = 0
    reply_bytes: int = 0


class AnswerCache(dict[bytes, bytes]):
    """What the solution's process has answered, so that classmates' calls need not reach it."""

    LIMIT = 16 * 2**20  # bytes, at which it is emptied
    size = 0

    def keep(self, question: bytes, answer: bytes) -> None:
        self.size += len(question) + len(answer) + 150  # with what Python spends on an entry
        if self.size > self.LIMIT:
            self.clear()
            self.size = 0
        self[question] = answer


class Runner:
    live_module: ModuleType | None = None  # the student's code, where it runs in this very process

    def __init__(self, launch: Launch, request: Load, limits: Limits, files: dict[str, bytes]) -> None:
        """`request` has what the course says of the assignment. A launcher's `runner` makes one."""
        self.launch, self.request, self.limits = launch, request, limits
        self._clock = Clock(limits.assignment_seconds)
        self.feedback_clock = Clock(limits.assignment_seconds)

        # The code, and what is run beside it.
        self.files = files
        self.handed_in = files  # tracebacks quote these, even if the files have been mended
        self.line_as_handed_in: Callable[[str, int], int] = lambda file, line: line
        self.absent: list[str] = []  # files with tasks that were not handed in
        self.test_imports: tuple[str, ...] = ()  # packages for a test that runs inside, not for the student
        self.is_mirrored = request.is_mirrored
        self.stand_ins: StandIns | None = None
        self.provider: Runner | None = None  # answers for the stand-ins
        self.answer_cache: AnswerCache | None = None  # of what this one has answered as a provider

        # What earlier processes have shown.
        self.skipped: dict[Statement, Fault] = {}  # they hang or crash a process
        self.import_fault: Fault | None = None
        self.in_batches = True
        self.measures = False  # whether outcomes have `seconds` and `warned`
        self.peaks = _Peaks()

        # The present process.
        self.channel: Channel | None = None
        self.statement: Statement | None = None  # the last top-level one that it began
        self.cases_put = 0
        self.has_seen_hidden = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.restart()

    @property
    def clock(self) -> Clock:
        return self._clock

    @clock.setter
    def clock(self, clock: Clock) -> None:
        self._clock = clock
        if self.channel:
            self.channel.clock = clock

    def with_files(self, files: dict[str, bytes]) -> "Runner":
        """A runner like this one, with processes of its own and the same overall clock."""
        runner = copy.copy(self)
        runner.files, runner.skipped = files, dict(self.skipped)
        runner.forget_process()
        runner.provider = self.provider and self.provider.with_files(self.provider.files)
        return runner

    def for_feedback(self) -> "Runner":
        """Like `with_files`, but its time is not the student's: all feedback shares a second allowance."""
        return self.with_clock(self.feedback_clock)

    def with_clock(self, clock: Clock) -> "Runner":
        runner = self.with_files(self.files)
        runner.clock = clock
        if runner.provider:
            runner.provider.clock = clock
        return runner

    @contextlib.contextmanager
    def on_feedback_clock(self) -> Iterator[None]:
        """For feedback that is asked of this runner's own process."""
        own, self.clock = self.clock, self.feedback_clock
        try:
            yield
        finally:
            self.clock = own

    def with_stand_ins(self, stand_ins: StandIns, provider: "Runner") -> "Runner":
        runner = self.with_files(self.files)
        runner.stand_ins, runner.provider = stand_ins, provider.with_files(provider.files)
        runner.provider.request = replace(provider.request, offered=list(stand_ins.targets))
        runner.provider.clock = self.clock
        return runner

    def for_solution(self, files: dict[str, bytes], answer_cache: AnswerCache | None = None) -> "Runner":
        """The solution is confined too, since a student's code chooses its arguments."""
        request = replace(self.request, is_solution=True, graded_on=None, offered=[], is_stepped=False)
        runner = Runner(self.launch, request, self.limits, files)
        runner.clock, runner.feedback_clock = self.clock, self.feedback_clock
        runner.answer_cache, runner.is_mirrored = answer_cache, self.is_mirrored
        return runner

    def restart(self) -> None:
        """End the process. The next question gets a new one, with a new scratch folder."""
        self.note_peaks(with_memory=self.measures)  # which costs a look into /proc
        channel = self.channel
        self.forget_process()
        if channel:
            channel.close()
        if self.provider:
            self.provider.restart()

    def forget_process(self) -> None:
        self.channel, self.cases_put, self.has_seen_hidden = None, 0, False

    def load(self) -> Loaded:
        """Import the submission and say what it holds."""
        notes = [Note(f"{file} was not handed in.") for file in self.absent]
        if len(self.absent) == len(self.request.definitions):
            return Loaded(dict.fromkeys(self.request.targets, Target("missing")), notes)
        for file, content in self.request.given_files.items():
            if self.files.get(file, content).split() != content.split():
                notes.append(
                    Note(f"Your changes to {file} were not used: the course's own copy is run.", file)
                )
        loaded = self.start(describe=True)
        notes += [replace(note, text=note.text[:MAX_TEXT]) for note in loaded.notes[:20]]
        for (file, line), fault in self.skipped.items():
            if line == WHOLE_FILE:
                continue  # the loader says that the file did not compile
            cause = "did not finish in time" if fault.kind == "timeout" else f"failed. {fault.message[:-1]}"
            notes.append(Note(f"When the file was imported, this line {cause}. It was skipped.", file, line))
        return Loaded(loaded.targets, notes)

    def ask(
        self,
        probe: Probe,
        cases: list[bytes],
        seconds: float,
        budget: Budget,
        *,
        hidden: bool = False,
        watched: Sequence[str] = (),
    ) -> list[Outcome]:
        """An outcome for each case, up to and including the first whose fault is fatal."""
        outcomes: list[Outcome] = []
        in_batches = self.in_batches and len(cases) > 1
        before = budget.seconds, budget.reply_bytes, self.clock.seconds
        try:
            self.send(Ask(probe, cases, seconds, list(watched), self.measures, in_batches), hidden=hidden)
            self.cases_put += len(cases)
            for _ in cases:
                outcome = self.receive(Outcome, seconds, budget)
                outcomes.append(outcome)
                if outcome.printed:
                    outcome.printed = outcome.printed[: self.limits.output_kb * 1024]
                if outcome.fault:
                    outcome.fault = self.trimmed(outcome.fault)
                    if outcome.fault.spoils_process:
                        self.restart()
                    if outcome.fault.is_fatal:
                        break
        except ProcessLost as lost:
            self.restart()
            if in_batches and lost.fault.type not in ("TaskTimeout", "AssignmentTimeout"):
                # It may have taken outcomes with it. To learn which case it was, ask again one by one.
                self.in_batches = False
                budget.seconds, budget.reply_bytes, self.clock.seconds = before
                return self.ask(probe, cases, seconds, budget, hidden=hidden, watched=watched)
            outcomes.append(Outcome(fault=self.trimmed(lost.fault)))
        return outcomes

    def peak_memory_mb(self) -> int:
        """Counted as `limits.memory_mb` is, over the processes of this runner and its copies."""
        self.note_peaks(with_memory=True)
        return self.peaks.memory_mb

    def largest_reply_mb(self) -> float:
        """Counted as `limits.answer_mb` is, over the same processes."""
        self.note_peaks(with_memory=False)
        return self.peaks.reply_bytes / 2**20

    def note_peaks(self, *, with_memory: bool) -> None:
        if self.channel is None:
            return
        self.peaks.reply_bytes = max(self.peaks.reply_bytes, self.channel.largest_reply)
        if with_memory and self.channel.exit_code is None:
            self.peaks.memory_mb = max(self.peaks.memory_mb, self.channel.process.peak_memory_mb())

    @property
    def may_plot(self) -> bool:
        return "matplotlib" in self.request.packages

    def service(self, name: str, payload: bytes, seconds: float, budget: Budget) -> bytes | Fault:
        """Run one of the process's services. The student's code can forge the reply."""
        try:
            self.send(Service(name, payload, seconds))
            self.cases_put += 1
            return self.receive(Service, seconds, budget).payload
        except ProcessLost as lost:
            self.restart()
            return self.trimmed(lost.fault)

    def ask_service(
        self, name: str, request: object, kind: type[Answer], seconds: float, budget: Budget
    ) -> Answer | Fault:
        """`service`, with the request encoded and the reply decoded as a `kind`."""
        reply = self.service(name, msgpack.encode(request), seconds, budget)
        try:
            return reply if isinstance(reply, Fault) else msgpack.decode(reply, type=kind)
        except MsgspecError:
            return forgery().fault

    def try_changes(
        self, attempts: list[Attempt], allowance: int, seconds: float, budget: Budget
    ) -> list[Attempted]:
        """The first attempt, and as many more as fit the allowance of steps. Nothing if the process broke."""
        reply = self.ask_service("changes", Attempts(attempts, allowance), list[Attempted], seconds, budget)
        return [] if isinstance(reply, Fault) else reply[: len(attempts)]

    def converse(
        self, payload: bytes, seconds: float, budget: Budget, *, hidden: bool = False, generators: bytes = b""
    ) -> Remote:
        """One turn in a conversation with the tasks on offer. Raises ProcessLost."""
        if self.answer_cache and payload in self.answer_cache:
            return Remote(self.answer_cache[payload], is_provider=True, is_reusable=True)
        try:
            self.send(
                Remote(payload, is_provider=True, seconds=seconds, generators=generators), hidden=hidden
            )
            self.cases_put += 1
            reply = self.receive(Remote, seconds, budget)
        except ProcessLost as lost:
            self.restart()
            raise ProcessLost(self.trimmed(lost.fault)) from None
        if self.answer_cache is not None and reply.is_reusable:
            self.answer_cache.keep(payload, reply.payload)
        return reply

    def relay(self, call: Remote) -> Remote:
        assert self.provider
        seconds, budget = self.limits.call_seconds, Budget(self.limits.task_seconds)
        try:
            return self.provider.converse(call.payload, seconds, budget, generators=call.generators)
        except ProcessLost as lost:  # its frames are lines of the solution
            raise ProcessLost(replace(lost.fault, frames=[])) from None

    def get_ready(self, *, hidden: bool) -> None:
        """Start a process if need be. One that has seen a hidden case answers nothing that is shown."""
        if self.channel is None or (self.has_seen_hidden and not hidden):
            self.start(describe=False)

    def send(self, request: Request, *, hidden: bool = False) -> None:
        if self.clock.is_spent:
            raise ProcessLost(OUT_OF_TIME)
        self.get_ready(hidden=hidden)
        if self.channel is None:
            raise ProcessLost(self.import_fault or OUT_OF_TIME)
        self.has_seen_hidden = hidden
        self.channel.send(request)

    def receive(self, kind: type[Expected], seconds: float, budget: Budget) -> Expected:
        assert self.channel
        reply = self.channel.receive(seconds, budget, self.relay if self.provider else None)
        if isinstance(reply, kind):
            return reply
        raise _unexpected(reply)

    def start(self, *, describe: bool) -> Loaded:
        """Start a process, leaving out each top-level statement that has hung or crashed one."""
        while self.import_fault is None and not self.clock.is_spent:
            self.restart()
            channel = self.open(describe)
            try:
                return self.follow_import(channel)
            except ProcessLost as lost:
                if isinstance(lost, OverLimit) and not self.request.is_stepped:
                    self.request = replace(self.request, is_stepped=True)  # to find which statement it was
                else:
                    self.blame(lost.fault)
        self.restart()
        return Loaded({}, [])

    def follow_import(self, channel: Channel) -> Loaded:
        self.statement = None
        budget = Budget(self.limits.task_seconds)
        while True:
            reply = channel.receive(self.limits.call_seconds, budget, self.relay if self.provider else None)
            if self.request.is_stepped:
                channel.inspect()
            if isinstance(reply, Loaded):
                return reply
            if not isinstance(reply, Starting):
                raise _unexpected(reply)
            if self.request.is_stepped:
                channel.send(Proceed())
            self.statement = reply.statement

    def blame(self, fault: Fault) -> None:
        """Skip the statement that was running from now on, or else give up on importing the files."""
        statement = self.statement
        file = statement[0] if statement else None
        can_skip = len(self.skipped) < MAX_SKIPPED_STATEMENTS and statement not in self.skipped
        if statement and can_skip and file in self.files | self.request.given_files:
            self.skipped[statement] = self.trimmed(fault)
            return
        if file not in self.files:
            file = next(iter(self.request.definitions))
        message = f"{file} could not be imported. {fault.message}".strip()
        self.import_fault = self.trimmed(Fault("crash", "Crash", message, fault.frames))

    def open(self, describe: bool) -> Channel:
        process = self.launch(self.limits, self.test_imports)
        self.channel = Channel(process, self.limits, self.files, Clock(_SET_UP_SECONDS))
        given = self.request.given_files
        request = replace(
            self.request,
            files={name: content for name, content in self.files.items() if name not in given},
            targets=self.request.targets if describe else [],
            skip=list(self.skipped),
            seconds=self.limits.call_seconds,
            output_bytes=self.limits.output_kb * 1024,
            max_values=self.limits.answer_mb * VALUES_PER_MB,
            withheld=[] if self.test_imports else self.request.withheld,
            stand_ins=self.stand_ins,
            is_mirrored=self.is_mirrored,
            forbidden=[*self.request.forbidden, *self.only_for_the_test()],
        )
        self.channel.send(request)
        with contextlib.suppress(ProcessLost):
            if isinstance(self.channel.receive(_SET_UP_SECONDS, Budget(_SET_UP_SECONDS)), Ready):
                self.channel.clock = self.clock  # setting up is our time, not the student's
                return self.channel
        raise GraderError("A process for the submission could not be set up; see any message above.")

    def only_for_the_test(self) -> set[str]:
        # A ban would slow pytest and Hypothesis, and neither solves a task.
        return set(self.test_imports) - {"pytest", "hypothesis", *self.request.packages}

    def trimmed(self, fault: Fault) -> Fault:
        """Of bounded size, with the student's frames only, and their code as it was handed in."""
        frames = []
        for frame in fault.frames[:20]:
            line = self.line_as_handed_in(frame.file, frame.line)
            lines = self.source_lines.get(frame.file, [])
            if 0 < line <= len(lines):
                frames.append(Frame(frame.file, line, frame.function[:80], lines[line - 1].strip()[:200]))
        return Fault(fault.kind, fault.type[:80], fault.message[:MAX_TEXT], frames)

    @cached_property
    def source_lines(self) -> dict[str, list[str]]:
        return {
            name: decode(content).split("\n") if name.endswith(".py") else []
            for name, content in self.handed_in.items()
        }


def _unexpected(reply: Reply) -> ProcessLost:
    """A process that runs out of time says so, whatever it was doing."""
    return ProcessLost(reply.fault) if isinstance(reply, Outcome) and reply.fault else forgery()
