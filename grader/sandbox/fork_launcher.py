"""Processes forked from a zygote, on Linux."""

import contextlib
import os
import select
import socket
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from grader.errors import GraderError
from grader.sandbox import scratch
from grader.sandbox.process import TEMPORARY_PREFIX, Vitals, clean_environment, python_command
from grader.sandbox.settings import MAX_MESSAGE, Settings


class ForkingLauncher:
    """Starts the zygote without waiting for it, so that the grader can warm up meanwhile."""

    def __init__(self, settings: Settings) -> None:
        self.settings = replace(settings, folder=tempfile.mkdtemp(prefix=TEMPORARY_PREFIX))
        self.settings.scratch_parent.mkdir()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.zygote = subprocess.Popen(
                python_command("grader.sandbox.zygote", f"main({theirs.fileno()})"),
                env=clean_environment(),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # it outlives a killed grader just long enough to clean up
            )
        self.control.send(msgpack.encode(self.settings))

    @cached_property
    def layers(self) -> list[str]:
        return list(self.reply())

    def request(self, message: object, *descriptors: int) -> Any:
        _ = self.layers  # the zygote's first message
        with contextlib.suppress(ConnectionError):
            socket.send_fds(self.control, [msgpack.encode(message)], descriptors)
        return self.reply()

    def reply(self) -> Any:
        with contextlib.suppress(ConnectionError):
            if message := self.control.recv(MAX_MESSAGE):
                return msgpack.decode(message)
        raise GraderError("The process that starts submissions has died; see any message above. Run again.")

    def launch(self) -> "ForkedProcess":
        return ForkedProcess(self)

    def close(self) -> None:
        self.control.close()
        self.zygote.wait()
        scratch.remove(Path(self.settings.folder))


class ForkedProcess:
    def __init__(self, launcher: ForkingLauncher) -> None:
        self.launcher = launcher
        self.scratch = Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX, dir=launcher.settings.scratch_parent))
        self.channel, theirs = socket.socketpair()
        with theirs:
            self.pid: int = launcher.request(str(self.scratch), theirs.fileno())
        self.channel.setblocking(False)
        self.unsent = memoryview(b"")
        self.poller = select.poll()

    def send(self, data: bytes) -> None:
        self.unsent = memoryview(bytes(self.unsent) + data)
        self.flush()

    def flush(self) -> None:
        try:
            self.unsent = self.unsent[self.channel.send(self.unsent) :]
        except BlockingIOError:
            pass
        except ConnectionError:
            self.unsent = memoryview(b"")
        self.poller.register(self.channel, select.POLLIN | (select.POLLOUT if self.unsent else 0))

    def receive(self, seconds: float) -> bytes | None:
        self.poller.poll(seconds * 1000)
        if self.unsent:
            self.flush()
        try:
            return self.channel.recv(2**16)
        except BlockingIOError:
            return None
        except ConnectionError:
            return b""

    def vitals(self) -> Vitals | None:
        try:
            fields = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            return None
        unnamed_bytes = 0
        with contextlib.suppress(OSError):
            files = [entry.stat() for entry in os.scandir(f"/proc/{self.pid}/fd")]
            unnamed_bytes = sum(file.st_size for file in files if file.st_nlink == 0)
        cpu_seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return Vitals(cpu_seconds, fields[0] in b"SZ", int(fields[17]), unnamed_bytes)

    def end(self) -> int:
        with self.channel:
            code: int = self.launcher.request(self.pid)
        scratch.remove(self.scratch)
        return code
