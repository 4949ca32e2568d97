"""The warm process that students' processes fork from. It never sees a case, an answer or a submission."""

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
from grader.sandbox.zygote_messages import MAX_MESSAGE, Setup, Start

Serve = Callable[[int, int], NoReturn]  # given the descriptors to read requests from and to write replies to
_decode_order = msgpack.Decoder(Start | int).decode
_exit = os._exit  # before a submission's surroundings replace it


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
        while True:
            message, channels, _, _ = socket.recv_fds(control, 2**13, 1)
            if not message:
                break
            order = _decode_order(message)
            if isinstance(order, int):
                control.send(msgpack.encode(_end(order, children)))
                continue
            with confinement.prepared(order) as enter:
                pid = os.fork()
                if pid == 0:
                    _enter_and_serve(confinement, enter, serve, control_descriptor, channels[0])
            children.add(pid)
            os.close(channels[0])
            control.send(msgpack.encode(pid))
    except UsageError as error:
        control.send(msgpack.encode(str(error)))
    except ConnectionError:
        pass  # the grader was killed
    finally:
        for pid in list(children):
            _end(pid, children)
        scratch.remove(Path(setup.folder))
    _exit(0)  # the grader is waiting, and an orderly shutdown of NumPy takes a while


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
