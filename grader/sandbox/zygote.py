"""The warm process that students' processes fork from. It never sees a case, an answer or a submission."""

import ctypes
import gc
import os
import signal
import socket
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from msgspec import msgpack

from grader.errors import UsageError
from grader.sandbox import denials, scratch
from grader.sandbox.confinement import Confinement, load_layers
from grader.sandbox.process import MAX_MESSAGE, Setup, Start

Serve = Callable[[int, int], NoReturn]  # given the descriptors to read requests from and to write replies to
_decode_order = msgpack.Decoder(Start | int).decode
_exit = os._exit  # before a submission's surroundings replace it
# Moving to huge pages takes as long as about this many forks gain from it, so a small run is left alone.
_FORKS_BEFORE_HUGE_PAGES = 30
_MADV_COLLAPSE = 25


def main(control_descriptor: int, prepare: Callable[[Setup], list[str]], serve: Serve) -> NoReturn:
    """`prepare` imports all that processes need, and returns the files and folders that they may read."""
    control = socket.socket(fileno=control_descriptor)
    message = control.recv(MAX_MESSAGE)
    if not message:  # the grader was killed
        _exit(0)
    setup = msgpack.decode(message, type=Setup)
    Path(setup.folder).mkdir(0o700)  # here, so that it never exists without a process that will remove it
    setup.scratch_parent.mkdir()
    children: set[int] = set()
    try:
        confinement = _warm_confinement(setup, prepare)
        control.send(msgpack.encode(confinement.layers))
        _follow_orders(control, confinement, serve, children)
    except UsageError as error:
        control.send(msgpack.encode(str(error)))
    except ConnectionError:
        pass  # the grader was killed
    finally:
        for pid in list(children):
            _end(pid, children)
        scratch.remove(Path(setup.folder))
    _exit(0)  # the grader is waiting, and an orderly shutdown of NumPy takes a while


def _follow_orders(
    control: socket.socket, confinement: Confinement, serve: Serve, children: set[int]
) -> None:
    """Each is to start a process, or to end the one with that id. Returns when the grader has hung up."""
    forks = 0
    while True:
        message, channels, _, _ = socket.recv_fds(control, 2**13, 1)
        if not message:
            return
        order = _decode_order(message)
        if isinstance(order, int):
            control.send(msgpack.encode(_end(order, children)))
            continue
        forks += 1
        if forks == _FORKS_BEFORE_HUGE_PAGES:
            _move_to_huge_pages()
        with confinement.prepared(order) as enter:
            pid = os.fork()
            if pid == 0:
                _enter_and_serve(confinement, enter, serve, control.fileno(), channels[0])
        children.add(pid)
        os.close(channels[0])
        control.send(msgpack.encode(pid))


def _move_to_huge_pages() -> None:
    """Starting and ending a process takes time for each of our pages, and PyTorch fills 60,000 small ones.

    A kernel that cannot do this refuses, and nothing is lost.
    """
    madvise = ctypes.CDLL(None).madvise
    madvise.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)
    for line in Path("/proc/self/maps").read_text().splitlines():
        addresses, permissions, _, _, inode = line.split()[:5]
        if permissions == "rw-p" and inode == "0":  # the heap, and no file
            start, end = (int(address, 16) for address in addresses.split("-"))
            madvise(start, end - start, _MADV_COLLAPSE)


def _warm_confinement(setup: Setup, prepare: Callable[[Setup], list[str]]) -> Confinement:
    gc.disable()  # imports make many objects and little garbage
    if setup.confine:
        load_layers()
    confinement = Confinement(setup, prepare(setup))
    gc.freeze()  # so that collections in a child do not copy the shared pages
    gc.enable()
    return confinement


def _enter_and_serve(
    confinement: Confinement, enter: Callable[[], None], serve: Serve, control: int, channel: int
) -> NoReturn:
    try:
        os.close(control)
        enter()
        denials.watch(confinement.libraries, confinement.data)
        serve(channel, os.dup(channel))
    except BaseException:
        os.write(2, traceback.format_exc().encode(errors="replace"))
    finally:
        _exit(1)  # a child must never return into the zygote's loop


def _end(pid: int, children: set[int]) -> int:
    children.remove(pid)
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
