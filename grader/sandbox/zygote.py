"""The warm process that students' processes fork from. It never sees a case, an answer or a submission."""

import gc
import os
import signal
import socket
import traceback
from pathlib import Path
from typing import NoReturn

from msgspec import msgpack

from grader.sandbox import scratch
from grader.sandbox.child.server import Server, keep_imports_to
from grader.sandbox.confinement import Confinement
from grader.sandbox.settings import MAX_MESSAGE, Settings

# Students import these often, and NumPy imports its own on first use.
_WARM = """
    collections copy dataclasses fractions functools heapq bisect itertools math operator random statistics
    typing numpy.ma numpy.typing
"""


def main(control_descriptor: int) -> NoReturn:
    control = socket.socket(fileno=control_descriptor)
    settings = msgpack.decode(control.recv(MAX_MESSAGE), type=Settings)
    children: set[int] = set()
    try:
        keep_imports_to(settings.allowed)
        for name in _WARM.split():
            __import__(name)
        confinement = Confinement(settings)
        gc.freeze()  # so that collections in a child do not copy the shared pages
        control.send(msgpack.encode(confinement.layers))
        while True:
            message, channels, _, _ = socket.recv_fds(control, MAX_MESSAGE, 1)
            if not message:
                break
            if not channels:
                control.send(msgpack.encode(_end(msgpack.decode(message), children)))
                continue
            if (pid := os.fork()) == 0:
                control.close()
                _serve(confinement, Path(msgpack.decode(message)), channels[0])
            children.add(pid)
            os.close(channels[0])
            control.send(msgpack.encode(pid))
    except ConnectionError:
        pass  # the grader was killed
    finally:
        for pid in list(children):
            _end(pid, children)
        scratch.remove(Path(settings.folder))
    os._exit(0)  # the grader is waiting, and an orderly shutdown of NumPy takes a while


def _serve(confinement: Confinement, folder: Path, channel: int) -> NoReturn:
    leave = os._exit
    try:
        null = os.open(os.devnull, os.O_RDWR)
        confinement.enter(folder)
        server = Server(channel, os.dup(channel))
        for stream in (0, 1, 2):
            os.dup2(null, stream)
        os.close(null)
        server.serve()
    except BaseException:
        os.write(2, traceback.format_exc().encode(errors="replace"))
    finally:
        leave(1)  # a child must never return into the zygote's loop


def _end(pid: int, children: set[int]) -> int:
    children.remove(pid)
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
