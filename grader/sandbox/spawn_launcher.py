"""Unconfined processes for any system: no `fork`, no `resource`, no Unix sockets."""

import contextlib
import os
import queue
import subprocess
import tempfile
import threading
from pathlib import Path

from grader.sandbox import scratch
from grader.sandbox.process import TEMPORARY_PREFIX, clean_environment, python_command
from grader.sandbox.settings import Settings


class SpawningLauncher:
    def __init__(self, settings: Settings) -> None:
        self.layers: list[str] = []
        self.allowed = settings.allowed
        self.folder = Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX))
        self.spare: SpawnedProcess | None = self.spawn()

    def spawn(self) -> "SpawnedProcess":
        return SpawnedProcess(Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX, dir=self.folder)), self.allowed)

    def launch(self) -> "SpawnedProcess":
        """Hands out a process that was started earlier, to hide the time that importing NumPy takes."""
        process, self.spare = self.spare, self.spawn()
        assert process
        return process

    def close(self) -> None:
        if self.spare:
            self.spare.end()
            self.spare = None
        _remove(self.folder)


class SpawnedProcess:
    def __init__(self, folder: Path, allowed: list[str]) -> None:
        self.scratch = folder
        homes = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(folder))
        search_path = {"PATH": os.environ.get("PATH", "")}  # on Windows, conda's NumPy finds its DLLs by it
        self.process = subprocess.Popen(
            python_command("grader.sandbox.child.server", f"serve_standard_streams({allowed!r})"),
            env=clean_environment() | search_path | homes,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.outgoing: queue.Queue[bytes] = queue.Queue()
        self.incoming: queue.Queue[bytes] = queue.Queue(maxsize=256)
        self.is_ended = False
        for pump in (self.pump_out, self.pump_in):
            threading.Thread(target=pump, daemon=True).start()

    def pump_out(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:
            while data := self.outgoing.get():
                pipe.write(data)
                pipe.flush()

    def pump_in(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while not self.is_ended and (data := os.read(pipe.fileno(), 2**16)):
                self.incoming.put(data)
        self.incoming.put(b"")

    def send(self, data: bytes) -> None:
        self.outgoing.put(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self.incoming.get(timeout=seconds)
        except queue.Empty:
            return None

    def vitals(self) -> None:
        return None

    def end(self) -> int:
        self.is_ended = True
        self.process.kill()
        code = self.process.wait()
        self.outgoing.put(b"")
        while self.receive(0):
            pass
        _remove(self.scratch)
        return code


def _remove(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows may hold a file or folder a moment longer
        scratch.remove(folder)
