"""Reading a student's process, which may send anything or nothing, within its limits."""

import re
import signal
import time
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import MsgspecError

from grader.course.config import Limits
from grader.result import Frame
from grader.sandbox import scratch
from grader.sandbox.child import messages
from grader.sandbox.child.messages import HEADER_BYTES, MAX_REPLY_BYTES, Fault
from grader.sandbox.process import Process

WATCH_SECONDS = 0.05
WALL_FACTOR = 20  # the backstop on a loaded machine: wall time for each second of the limit
# The process times itself, and can then name the line. We step in if it has not.
GRACE_SECONDS = 0.3
_CRASH_REPORTS = (b"Fatal Python error", b"Windows fatal exception")


class Broken(Exception):
    """The process is of no more use."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@dataclass
class Budget:
    """What one task may still use, over all its checks and processes."""

    seconds: float
    reply_bytes: int = 16 * MAX_REPLY_BYTES


def crash(message: str, frames: list[Frame] | None = None) -> Broken:
    return Broken(Fault("crash", "Crash", message, frames or []))


def forgery() -> Broken:
    return crash("It wrote to the grader's channel.")


class Channel:
    def __init__(self, process: Process, limits: Limits, files: Mapping[str, bytes]) -> None:
        self.process = process
        self.limits = limits
        self.files = files
        self.buffer = bytearray()
        self.watched_at = self.inspected_at = time.monotonic()
        self.cpu_seconds: float | None = None
        self.exit_code: int | None = None

    def send(self, request: messages.Request) -> None:
        self.watched_at, self.cpu_seconds = time.monotonic(), None
        self.process.send(messages.framed(request))

    def receive(self, seconds: float, budget: Budget) -> messages.Reply:
        waited = -WATCH_SECONDS  # the first watch covers time from before this reply was due
        while (reply := self.take_reply()) is None:
            data = self.process.receive(WATCH_SECONDS)
            if data == b"":
                raise self.death()
            self.buffer += data or b""
            budget.reply_bytes -= len(data or b"")
            if budget.reply_bytes < 0:
                raise crash("Its answers are too large.")
            if time.monotonic() - self.inspected_at >= WATCH_SECONDS:
                self.inspect()
            if time.monotonic() - self.watched_at >= WATCH_SECONDS:
                used = self.watch()
                waited += used
                budget.seconds -= used
                if budget.seconds < 0:
                    raise Broken(Fault("timeout", "TaskTimeout", ""))
                if waited > seconds + GRACE_SECONDS:
                    raise Broken(Fault("timeout", "Timeout", ""))
        return reply

    def take_reply(self) -> messages.Reply | None:
        if len(self.buffer) < HEADER_BYTES:
            return None
        end = HEADER_BYTES + int.from_bytes(self.buffer[:HEADER_BYTES])
        if end > MAX_REPLY_BYTES:
            is_crash_report = any(report.startswith(self.buffer[:HEADER_BYTES]) for report in _CRASH_REPORTS)
            if is_crash_report and len(self.buffer) < MAX_REPLY_BYTES:
                return None  # read on until the process dies
            raise crash("Its answer is too large, or it wrote to the grader's channel.")
        if len(self.buffer) < end:
            return None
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
        room = self.limits.scratch_mb * 2**20 - (vitals.unnamed_bytes if vitals else 0)
        room += sum(map(len, self.files.values()))
        handed_in = sum(name.count("/") + 1 for name in self.files)
        if scratch.is_overfull(self.process.scratch, room, scratch.MAX_ENTRIES + handed_in):
            raise crash(
                f"It wrote more than {self.limits.scratch_mb} MB, or {scratch.MAX_ENTRIES} files, to disk."
            )
        if vitals and vitals.threads > self.limits.threads:
            raise crash(f"It started more than {self.limits.threads} threads.")

    def watch(self) -> float:
        """The time to charge since the last watch."""
        now = time.monotonic()
        elapsed = min(now - self.watched_at, 5 * WATCH_SECONDS)  # the grader itself may have been stopped
        self.watched_at = now
        vitals = self.process.vitals()
        if vitals is None:
            return elapsed / 2  # only wall time is known, so allow twice as much
        computed = 0.0 if self.cpu_seconds is None else vitals.cpu_seconds - self.cpu_seconds
        self.cpu_seconds = vitals.cpu_seconds
        return max(computed, elapsed if vitals.is_asleep else elapsed / WALL_FACTOR)

    def death(self) -> Broken:
        report = self.buffer.decode(errors="replace")
        places = re.findall(r'^  File "(.{1,200})", line (\d{1,7}) in (.{1,80})$', report, re.MULTILINE)
        frames = [Frame(file, int(line), function) for file, line, function in reversed(places[:20])]
        if cause := re.match(r"[\w ]+: ([\w ]{1,40})", report):
            return crash(f"Python itself crashed: {cause[1]}.", frames)
        code = self.close()
        if code >= 0 or -code == getattr(signal, "SIGKILL", None):
            return crash("Python stopped before it gave an answer.")
        return crash(f"Python itself crashed: {signal.strsignal(-code)}.")

    def close(self) -> int:
        if self.exit_code is None:
            self.exit_code = self.process.end()
        return self.exit_code
