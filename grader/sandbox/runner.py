"""One assignment of one submission, ready to answer cases. A process that breaks is replaced."""

import contextlib
from functools import cached_property
from typing import Self

from grader.course.config import AssignmentConfig, CourseConfig
from grader.errors import GraderError
from grader.result import Frame, Note
from grader.sandbox.channel import Broken, Budget, Channel, forgery
from grader.sandbox.child.messages import (
    Ask,
    Fault,
    Graft,
    Load,
    Loaded,
    Outcome,
    Probe,
    Ready,
    Service,
    Starting,
    Statement,
)
from grader.sandbox.child.source import decode
from grader.sandbox.process import Launcher

MAX_SKIPPED_STATEMENTS = 6
MAX_OMITTED = 1000
MAX_TEXT = 1000


class Runner:
    def __init__(
        self,
        launcher: Launcher,
        course: CourseConfig,
        assignment: AssignmentConfig,
        files: dict[str, bytes],
        graded_on: tuple[int, int] | None = None,
    ) -> None:
        self.launcher, self.course, self.assignment, self.files = launcher, course, assignment, files
        self.rules = course.rules(assignment)
        self.limits = self.rules.limits
        self.graded_on = graded_on
        self.channel: Channel | None = None
        self.graft: Graft | None = None
        self.skipped: dict[Statement, Fault] = {}
        self.omitted: list[Statement] = []
        self.import_fault: Fault | None = None
        self.cases_put = 0  # to the present process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.restart()

    def sealed(self, graft: Graft) -> "Runner":
        """A runner of its own, so that nothing which its processes say is kept."""
        runner = Runner(self.launcher, self.course, self.assignment, self.files)
        runner.graft, runner.skipped, runner.import_fault = graft, dict(self.skipped), self.import_fault
        return runner

    def restart(self) -> None:
        """End the process. The next question gets a new one, with a new scratch folder."""
        channel, self.channel, self.cases_put = self.channel, None, 0
        if channel:
            channel.close()

    def load(self) -> Loaded:
        """Import the submission and say what it holds."""
        loaded = self.start(describe=True)
        notes = [
            Note(note.text[:MAX_TEXT], note.file, note.line, note.needs_staff) for note in loaded.notes[:20]
        ]
        for (file, line), fault in self.skipped.items():
            cause = "did not finish in time" if fault.kind == "timeout" else f"failed. {fault.message[:-1]}"
            notes.append(Note(f"When the file was imported, this line {cause}. It was skipped.", file, line))
        return Loaded(loaded.targets, notes)

    def ask(self, probe: Probe, cases: list[bytes], seconds: float, budget: Budget) -> list[Outcome]:
        """An outcome for each case, up to and including the first whose fault is fatal."""
        if self.channel is None:
            self.start(describe=False)
        if self.channel is None:
            return [Outcome(fault=self.import_fault)]
        self.cases_put += len(cases)
        self.channel.send(Ask(probe, cases, seconds))
        outcomes = []
        for _ in cases:
            try:
                outcome = self.channel.receive(seconds, budget)
                if not isinstance(outcome, Outcome):
                    raise forgery()
            except Broken as broken:
                outcome = Outcome(fault=broken.fault)
            outcomes.append(outcome)
            if outcome.printed:
                outcome.printed = outcome.printed[: self.limits.output_kb * 1024]
            if outcome.fault:
                outcome.fault = self.trimmed(outcome.fault)
                if outcome.fault.spoils_process:
                    self.restart()
                if outcome.fault.is_fatal:
                    break
        return outcomes

    def service(self, name: str, payload: bytes, seconds: float, budget: Budget) -> bytes | Fault:
        """Run one of `child.server.SERVICES`. The student's code can forge the reply."""
        if self.channel is None:
            self.start(describe=False)
        if self.channel is None:
            assert self.import_fault
            return self.import_fault
        self.cases_put += 1
        self.channel.send(Service(name, payload, seconds))
        try:
            reply = self.channel.receive(seconds, budget)
            if isinstance(reply, Service):
                return reply.payload
            raise Broken(reply.fault) if isinstance(reply, Outcome) and reply.fault else forgery()
        except Broken as broken:
            self.restart()
            return self.trimmed(broken.fault)

    def start(self, *, describe: bool) -> Loaded:
        """Start a process, leaving out each top-level statement that has hung or crashed one."""
        while self.import_fault is None:
            self.restart()
            statement: Statement | None = None
            channel = self.open(describe)
            budget = Budget(self.limits.task_seconds)
            try:
                while isinstance(reply := channel.receive(self.limits.call_seconds, budget), Starting):
                    statement = reply.statement
                if isinstance(reply, Loaded):
                    self.omitted += reply.dispensable[:MAX_OMITTED] if describe else []
                    return reply
                raise Broken(reply.fault) if isinstance(reply, Outcome) and reply.fault else forgery()
            except Broken as broken:
                fault = broken.fault
            can_skip = len(self.skipped) < MAX_SKIPPED_STATEMENTS and statement not in self.skipped
            if statement and statement[0] in self.files and can_skip:
                self.skipped[statement] = self.trimmed(fault)
            else:
                message = f"{self.assignment.module_file} could not be imported. {fault.message}".strip()
                self.import_fault = self.trimmed(Fault("crash", "Crash", message, fault.frames))
        self.restart()
        return Loaded({}, [])

    def open(self, describe: bool) -> Channel:
        self.channel = Channel(self.launcher.launch(), self.limits, self.files)
        request = Load(
            module=self.assignment.id,
            files=self.files,
            definitions=self.assignment.definitions,
            targets=[task.target for task in self.assignment.tasks] if describe else [],
            given=self.assignment.given,
            forbidden=self.rules.forbidden_imports,
            skip=list(self.skipped),
            seconds=self.limits.call_seconds,
            output_bytes=self.limits.output_kb * 1024,
            uses_chance=self.uses_chance,
            graft=self.graft,
            graded_on=self.graded_on,
            omit=self.omitted,
        )
        self.channel.send(request)
        with contextlib.suppress(Broken):
            if isinstance(self.channel.receive(60, Budget(60)), Ready):
                return self.channel
        raise GraderError("A process for the submission could not be set up; see any message above.")

    def trimmed(self, fault: Fault) -> Fault:
        """Of bounded size, with the student's frames only, and their code as it was handed in."""
        frames = [
            Frame(frame.file, frame.line, frame.function[:80], lines[frame.line - 1].strip()[:200])
            for frame in fault.frames[:20]
            if 0 < frame.line <= len(lines := self.source_lines.get(frame.file, []))
        ]
        return Fault(fault.kind, fault.type[:80], fault.message[:MAX_TEXT], frames)

    @cached_property
    def uses_chance(self) -> bool:
        return any(b"random" in content or b"secrets" in content for content in self.files.values())

    @cached_property
    def source_lines(self) -> dict[str, list[str]]:
        lines = {}
        for name, content in self.files.items():
            with contextlib.suppress(SyntaxError, LookupError, ValueError):  # the loader reports these
                lines[name] = decode(content).split("\n") if name.endswith(".py") else []
        return lines
