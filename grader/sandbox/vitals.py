"""What Linux tells about a running process."""

import contextlib
import ctypes
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from grader.sandbox.process import Vitals

_libc = ctypes.CDLL(None)
_STATE, _USER_TICKS, _SYSTEM_TICKS, _THREADS = 0, 11, 12, 17  # in /proc/PID/stat, after the name


def vitals_of(pid: int) -> Vitals | None:
    try:
        fields = _status(pid)
    except OSError:
        return None
    ticks = int(fields[_USER_TICKS]) + int(fields[_SYSTEM_TICKS])
    return Vitals(ticks / os.sysconf("SC_CLK_TCK"), fields[_STATE] in b"SZ", int(fields[_THREADS]))


def peak_growth_of(pid: int, parent: int) -> int:
    """By how many bytes its address space has at most exceeded that of the process it was forked from."""

    def size(pid: int, field: str) -> int:
        found = re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
        return int(found[1]) * 1024 if found else 0  # gVisor has no peak

    with contextlib.suppress(OSError):  # it may end at any moment
        return max(0, size(pid, "VmPeak") - size(parent, "VmSize"))
    return 0


def unnamed_bytes_of(pid: int, scratch: Path) -> int:
    with contextlib.suppress(OSError):  # it may end at any moment
        has_ended = _status(pid)[_STATE] == b"Z"
        with _as_owner_of(scratch):
            # Once the first thread has ended, only the others show what is open.
            thread = max(map(int, os.listdir(f"/proc/{pid}/task"))) if has_ended else pid  # noqa: PTH208
            return _unnamed_bytes(Path(f"/proc/{pid}/task/{thread}"), scratch.name)
    return 0


def _status(pid: int) -> list[bytes]:
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()


def _unnamed_bytes(process: Path, scratch_name: str) -> int:
    """In deleted files that the process keeps alive."""
    pattern = rb"(?m)(\d+) +/.*/?%b/.* \(deleted\)$" % scratch_name.encode()

    def mapped() -> set[int]:
        maps = (process / "maps").read_bytes()
        return set(map(int, re.findall(pattern, maps))) if scratch_name.encode() in maps else set()

    before, sizes = mapped(), {}
    for entry in os.scandir(process / "fd"):
        with contextlib.suppress(FileNotFoundError):
            file = entry.stat()
            if file.st_nlink == 0:
                sizes[file.st_ino] = file.st_size
    # A mapping whose file was closed does not tell the file's size. Python's own mappings keep theirs open.
    unmeasured = before - set(sizes)
    is_hiding = unmeasured and unmeasured & mapped()
    return sys.maxsize if is_hiding else sum(sizes.values())


@contextlib.contextmanager
def _as_owner_of(scratch: Path) -> Iterator[None]:
    """Docker's root lacks CAP_SYS_PTRACE, and can look into a jailed process only as that process's user."""
    owner = scratch.stat()
    if owner.st_uid == os.geteuid():
        yield
        return
    _libc.setfsgid(owner.st_gid)
    _libc.setfsuid(owner.st_uid)
    try:
        yield
    finally:
        _libc.setfsuid(os.geteuid())
        _libc.setfsgid(os.getegid())
