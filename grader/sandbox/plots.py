"""The figures that a student's own code drew with matplotlib."""

import struct
import zlib

from grader.sandbox.channel import Budget
from grader.sandbox.limits import MAX_PLOT_BYTES, MAX_PLOT_PIXELS, MAX_PLOTS
from grader.sandbox.messages import Fault
from grader.sandbox.runner import Runner

_SECONDS = 10
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHUNKS = (b"IHDR", b"pHYs", b"IDAT", b"IEND")


def take_plots(runner: Runner) -> list[bytes]:
    """PNG files of what was drawn since the last call. Ask only a process that has seen no hidden case."""
    if runner.channel is None or not runner.may_plot:
        return []
    files = runner.ask_service("plots", None, list[bytes], _SECONDS, Budget(_SECONDS))
    return [] if isinstance(files, Fault) else list(filter(is_png, files[:MAX_PLOTS]))


def is_png(file: bytes) -> bool:
    """Whether it is a small, whole PNG file that holds pixels and nothing else."""
    if len(file) > MAX_PLOT_BYTES or not file.startswith(_SIGNATURE):
        return False
    rest, kinds = memoryview(file)[len(_SIGNATURE) :], []
    while rest:
        end = 8 + int.from_bytes(rest[:4])
        if rest[4:8] not in _CHUNKS or rest[end : end + 4] != zlib.crc32(rest[4:end]).to_bytes(4):
            return False
        kinds.append(bytes(rest[4:8]))
        rest = rest[end + 4 :]
    if kinds[:1] != [b"IHDR"] or b"IDAT" not in kinds or kinds[-1] != b"IEND":
        return False
    return all(0 < side <= MAX_PLOT_PIXELS for side in struct.unpack_from(">II", file, 16))
