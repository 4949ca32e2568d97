"""Processes forked from a zygote, on Linux."""

import contextlib
import select
import socket
import subprocess
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import msgpack

from grader.errors import GraderError, UsageError
from grader.sandbox import scratch
from grader.sandbox.limits import Limits
from grader.sandbox.process import (
    MAX_MESSAGE,
    Setup,
    Start,
    Vitals,
    clean_environment,
    python_command,
    unguessable_name,
)
from grader.sandbox.vitals import peak_growth_of, unnamed_bytes_of, vitals_of


class Zygote:
    """Starts the zygote without waiting for it, so that the grader can warm up meanwhile."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.scratch_parent = setup, setup.scratch_parent
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                python_command(setup.program, f"run_zygote({theirs.fileno()})"),
                env=clean_environment(setup.folder),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # it outlives a killed grader just long enough to clean up
            )
        self.control.send(msgpack.encode(setup))

    @cached_property
    def layers(self) -> list[str]:
        first = self.reply()
        if isinstance(first, str):
            raise UsageError(first)
        return list(first)

    def request(self, message: object, *descriptors: int) -> Any:
        with contextlib.suppress(ConnectionError):
            socket.send_fds(self.control, [msgpack.encode(message)], descriptors)
        return self.reply()

    def reply(self) -> Any:
        with contextlib.suppress(ConnectionError):
            message = self.control.recv(MAX_MESSAGE)
            if message:
                return msgpack.decode(message)
        raise GraderError("The process that starts submissions has died; see any message above. Run again.")

    def start(self, limits: Limits) -> "ForkedProcess":
        _ = self.layers  # it has made its folder by the time that it sends these
        return ForkedProcess(self, limits)

    def close(self) -> None:
        self.control.close()
        self.process.wait()
        scratch.remove(Path(self.setup.folder))


class ForkedProcess:
    def __init__(self, zygote: Zygote, limits: Limits) -> None:
        self.zygote = zygote
        # In a jail, only its unguessable name keeps others from finding it.
        self.scratch = zygote.scratch_parent / unguessable_name()
        self.scratch.mkdir(0o700)
        self.channel, theirs = socket.socketpair()
        with theirs:
            order = Start(str(self.scratch), limits.memory_mb, limits.scratch_mb)
            self.pid: int = zygote.request(order, theirs.fileno())
        self.channel.setblocking(False)
        self.unsent = memoryview(b"")
        self.poller = select.poll()
        self.poller.register(self.channel, select.POLLIN)

    def send(self, data: bytes) -> None:
        self.unsent = memoryview(bytes(self.unsent) + data if self.unsent else data)
        self.flush()
        if self.unsent:
            self.poller.modify(self.channel, select.POLLIN | select.POLLOUT)

    def flush(self) -> None:
        try:
            self.unsent = self.unsent[self.channel.send(self.unsent) :]
        except BlockingIOError:
            pass
        except ConnectionError:
            self.unsent = memoryview(b"")

    def receive(self, seconds: float) -> bytes | None:
        self.poller.poll(seconds * 1000)
        if self.unsent:
            self.flush()
            if not self.unsent:
                self.poller.modify(self.channel, select.POLLIN)
        try:
            return self.channel.recv(2**16)
        except BlockingIOError:
            return None
        except ConnectionError:
            return b""

    def vitals(self) -> Vitals | None:
        return vitals_of(self.pid)

    def unnamed_bytes(self) -> int:
        return unnamed_bytes_of(self.pid, self.scratch)

    def peak_memory_mb(self) -> int:
        return peak_growth_of(self.pid, self.zygote.process.pid) // 2**20

    def end(self) -> int:
        with self.channel:
            code: int = self.zygote.request(self.pid)
        scratch.remove(self.scratch)
        return code
