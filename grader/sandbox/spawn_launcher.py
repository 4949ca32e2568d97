"""Unconfined processes for any system: no `fork`, no `resource`, no Unix sockets."""

import contextlib
import os
import queue
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

from msgspec.structs import astuple

from grader.sandbox import scratch
from grader.sandbox.limits import Limits
from grader.sandbox.process import TEMPORARY_PREFIX, Setup, clean_environment, python_command
from grader.sandbox.readable_files import mirror


class Spawner:
    def __init__(self, setup: Setup) -> None:
        self.layers: list[str] = []
        self.setup = setup
        Path(setup.folder).mkdir(0o700)
        # Windows lets few users make symbolic links, and a hard link needs a copy on the same drive.
        self.copies = Path(setup.folder, "data")
        for name, path in setup.supplies.files:
            mirror(Path(path), self.copies / name, copy_file=shutil.copyfile)
        self.spare: SpawnedProcess | None = self.spawn()

    def spawn(self) -> "SpawnedProcess":
        folder = Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX, dir=self.setup.folder))
        mirror(self.copies, folder, copy_file=os.link)
        return SpawnedProcess(folder, self.setup)

    def start(self, limits: Limits) -> "SpawnedProcess":
        """Hands out a process that was started earlier, to hide the time that importing NumPy takes."""
        process, self.spare = self.spare, self.spawn()
        assert process
        return process

    def close(self) -> None:
        if self.spare:
            self.spare.end()
            self.spare = None
        _remove(Path(self.setup.folder))


class SpawnedProcess:
    def __init__(self, folder: Path, setup: Setup) -> None:
        self.scratch = folder
        homes = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(folder))
        search_path = {"PATH": os.environ.get("PATH", "")}  # on Windows, conda's NumPy finds its DLLs by it
        self.process = subprocess.Popen(
            python_command(setup.program, f"run_spawned(*{astuple(setup.supplies)!a})"),
            env=clean_environment(setup.folder) | search_path | homes,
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

    def unnamed_bytes(self) -> int:
        return 0

    def peak_memory_mb(self) -> int:
        return 0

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
