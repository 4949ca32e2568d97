"""Reading a student's process, which may send anything or nothing, within its limits."""

import re
import signal
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from msgspec import MsgspecError

from grader.result import Frame
from grader.sandbox import messages, scratch
from grader.sandbox.limits import Limits
from grader.sandbox.messages import HEADER_BYTES, MAX_REPLY_BYTES, USUAL_REPLY_BYTES, Fault, Remote
from grader.sandbox.process import Process

WATCH_SECONDS = 0.05  # between looks at a process; each look reads /proc and the scratch folder
WALL_FACTOR = 20  # the backstop on a loaded machine: wall time for each second of the limit
OVERALL_WALL_FACTOR = 5  # the same for an assignment's limit, which honest code comes nowhere near
# The process times itself, and can then name the line. We step in if it has not.
GRACE_SECONDS = 0.3
_REMOTE_FRAMING = 24  # bytes, about
Relay = Callable[[Remote], Remote]
_CRASH_REPORTS = (b"Fatal Python error", b"Windows fatal exception")


class ProcessLost(Exception):
    """The process is of no more use."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class OverLimit(ProcessLost):
    """It has too many files or threads. We look only now and then, so it may have gone on since."""

    def __init__(self, message: str) -> None:
        super().__init__(Fault("crash", "Crash", message))


@dataclass
class Budget:
    """What one task may still use, over all its checks and processes."""

    seconds: float
    reply_bytes: int = 2 * MAX_REPLY_BYTES


@dataclass
class Clock:
    """What one submission may still use in one assignment, over all its processes."""

    seconds: float

    @property
    def is_spent(self) -> bool:
        return self.seconds < 0


OUT_OF_TIME = Fault("timeout", "AssignmentTimeout", "")


def crash(message: str, frames: list[Frame] | None = None) -> ProcessLost:
    return ProcessLost(Fault("crash", "Crash", message, frames or []))


def forgery() -> ProcessLost:
    return crash("It wrote to the grader's channel.")


class Channel:
    def __init__(self, process: Process, limits: Limits, files: Mapping[str, bytes], clock: Clock) -> None:
        self.process, self.limits, self.files, self.clock = process, limits, files, clock
        self.buffer = bytearray()
        self.inspected_at = time.monotonic()
        self.unwatched = 0.0  # the time that we have waited for it since the last watch
        self.cpu_seconds = 0.0
        self.largest_reply = 0  # in bytes
        self.is_provider = False  # it has been called by another process, and waits between such calls
        self.exit_code: int | None = None

    def send(self, request: messages.Request) -> None:
        self.is_provider |= isinstance(request, Remote) and request.is_provider
        self.process.send(messages.framed(request))

    def receive(self, seconds: float, budget: Budget, relay: Relay | None = None) -> messages.Reply:
        """`relay` answers the calls that it makes to stand-ins meanwhile. Their time is not its own."""
        waited = -WATCH_SECONDS  # the first watch covers time from before this reply was due
        while True:
            reply = self.take_reply()
            if isinstance(reply, Remote):
                budget.reply_bytes += len(reply.payload) + _REMOTE_FRAMING  # nothing of it is kept
                if relay and not reply.is_provider:
                    self.send(relay(reply))
                    continue
            if reply is not None:
                return reply
            has_spoken = self.read(budget)
            if time.monotonic() - self.inspected_at >= WATCH_SECONDS:
                self.inspect()
            if self.unwatched >= WATCH_SECONDS:
                used = self.watch(may_await_us=has_spoken and (relay is not None or self.is_provider))
                waited += used
                budget.seconds -= used
                if self.clock.is_spent:
                    raise ProcessLost(OUT_OF_TIME)
                if budget.seconds < 0:
                    raise ProcessLost(Fault("timeout", "TaskTimeout", ""))
                if waited > seconds + GRACE_SECONDS:
                    raise ProcessLost(Fault("timeout", "Timeout", ""))

    def read(self, budget: Budget) -> bool:
        started = time.monotonic()
        data = self.process.receive(WATCH_SECONDS)
        self.unwatched += time.monotonic() - started
        if data == b"":
            raise self.death()
        if data:
            self.buffer += data
            budget.reply_bytes -= len(data)
            if budget.reply_bytes < 0:
                raise crash("Its answers are too large.")
        return data is not None

    def take_reply(self) -> messages.Reply | None:
        if len(self.buffer) < HEADER_BYTES:
            return None
        end = HEADER_BYTES + int.from_bytes(self.buffer[:HEADER_BYTES])
        if end > self.limits.answer_mb * 2**20:
            is_crash_report = any(report.startswith(self.buffer[:HEADER_BYTES]) for report in _CRASH_REPORTS)
            if is_crash_report and len(self.buffer) < USUAL_REPLY_BYTES:
                return None  # read on until the process dies
            size = self.limits.answer_mb
            raise crash(f"Its answer is too large, at over {size} MB, or it wrote to the grader's channel.")
        if len(self.buffer) < end:
            return None
        self.largest_reply = max(self.largest_reply, end)
        body = self.buffer[HEADER_BYTES:end]
        del self.buffer[:end]
        try:
            reply: messages.Reply = messages.decode_reply(body)
        except (MsgspecError, ValueError, RecursionError):
            raise forgery() from None
        return reply

    def inspect(self) -> None:
        """Enforce the limits on disk and threads."""
        self.inspected_at = time.monotonic()
        vitals = self.process.vitals()
        room = self.limits.scratch_mb * 2**20 - self.process.unnamed_bytes()
        room += sum(map(len, self.files.values()))
        handed_in = sum(name.count("/") + 1 for name in self.files)
        if scratch.is_overfull(self.process.scratch, room, scratch.MAX_ENTRIES + handed_in):
            raise OverLimit(
                f"It wrote more than {self.limits.scratch_mb} MB, or {scratch.MAX_ENTRIES} files, to disk."
            )
        if vitals and vitals.threads > self.limits.threads:
            raise OverLimit(f"It started more than {self.limits.threads} threads.")

    def watch(self, *, may_await_us: bool) -> float:
        """The time to charge since the last watch."""
        elapsed = min(self.unwatched, 5 * WATCH_SECONDS)  # the grader itself may have been stopped
        self.unwatched = 0.0
        vitals = self.process.vitals()
        if vitals:
            computed = vitals.cpu_seconds - self.cpu_seconds
            self.cpu_seconds = vitals.cpu_seconds
            is_idling = vitals.is_asleep and not may_await_us  # as in `time.sleep`, which counts in full
            used = max(computed, elapsed if is_idling else elapsed / WALL_FACTOR)
        else:
            used = elapsed / 2  # only wall time is known, so allow twice as much
        self.clock.seconds -= max(used, elapsed / OVERALL_WALL_FACTOR)
        return used

    def death(self) -> ProcessLost:
        report = self.buffer.decode(errors="replace")
        places = re.findall(r'^  File "(.{1,200})", line (\d{1,7}) in (.{1,80})$', report, re.MULTILINE)
        frames = [Frame(file, int(line), function) for file, line, function in reversed(places[:20])]
        cause = re.match(r"[\w ]+: ([\w ]{1,40})", report)
        if cause:
            return crash(f"Python itself crashed: {cause[1]}.", frames)
        code = self.close()
        if code >= 0 or -code == getattr(signal, "SIGKILL", None):
            return crash("Python stopped before it gave an answer.")
        return crash(f"Python itself crashed: {signal.strsignal(-code)}.")

    def close(self) -> int:
        if self.exit_code is None:
            self.exit_code = self.process.end()
        return self.exit_code
