"""The one pool of processes. Unlike Python's own, it replaces a dead worker, and dies with the grader."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from grader.cores import available_cores, take_turns_on_core
from grader.errors import GraderError, UsageError

Item = TypeVar("Item")
Done = TypeVar("Done")
SetUp = Callable[[], AbstractContextManager[Callable[[Item], Done]]]
_ATTEMPTS = 2  # a worker may be killed for want of memory, through no fault of its item's


@dataclass
class Failed:
    """The job broke each time that it was tried."""

    reason: str


class _Worker:
    """A process, as the grader sees it."""

    def __init__(self, set_up: SetUp[Any, Any], core: int | None) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.core = core
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(set_up, theirs, core), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, item: Any, attempt: int) -> None:
        self.item, self.attempt = item, attempt
        with contextlib.suppress(OSError):  # a dead worker is noticed when its reply is due
            self.pipe.send(item)

    def reply(self) -> Any:
        try:
            reply = self.pipe.recv()
        except (EOFError, OSError):
            return Failed("The worker process died.")
        if isinstance(reply, Exception):
            raise reply
        return reply

    def dismiss(self) -> None:
        with contextlib.suppress(OSError), self.pipe:
            self.pipe.send(None)


def run_in_workers(
    set_up: SetUp[Item, Done], items: Iterable[Item], size: int
) -> Generator[tuple[Item, Done | Failed], None, None]:
    """Each worker enters `set_up()` once, and calls what that gives on one item after another.

    Yields in the order of finishing. An error that would spoil every item is raised instead.
    """
    waiting = deque((item, 1) for item in items)  # each with the number of its attempt
    started: list[_Worker] = []
    busy: dict[Any, _Worker] = {}  # by pipe
    # A worker is held to a core only if every core has one: else two runs might crowd the same few.
    cores = range(size) if len(waiting) >= size == available_cores() else ()
    try:
        while waiting or busy:
            while waiting and len(busy) < size:
                free_cores = set(cores) - {worker.core for worker in busy.values()}
                worker = _Worker(set_up, min(free_cores, default=None))
                started.append(worker)
                busy[worker.pipe] = worker
                worker.give(*waiting.popleft())
            for pipe in wait(list(busy)):
                worker = busy[pipe]
                item, attempt, done = worker.item, worker.attempt, worker.reply()
                if waiting and not isinstance(done, Failed):
                    worker.give(*waiting.popleft())
                else:
                    busy.pop(pipe).dismiss()
                if isinstance(done, Failed) and attempt < _ATTEMPTS:
                    waiting.appendleft((item, attempt + 1))
                else:
                    yield item, done
    finally:
        for worker in started:
            if busy or waiting or sys.exc_info()[0]:
                worker.process.terminate()
            worker.process.join()


def in_parallel(
    function: Callable[[Item], Done], items: Sequence[Item], jobs: int, worth_a_process: int = 25
) -> list[Done]:
    """For many small items, in any order. Workers inherit them, so this needs `fork` to be of use."""
    jobs = min(jobs, len(items) // worth_a_process)
    if jobs < 2 or sys.platform != "linux":
        return list(map(function, items))

    def do_share(number: int) -> list[Done]:
        return list(map(function, items[number::jobs]))

    results = []
    for _, share in run_in_workers(lambda: contextlib.nullcontext(do_share), range(jobs), jobs):
        if isinstance(share, Failed):
            raise GraderError(f"A process of the grader's failed. Run the command again.\n{share.reason}")
        results += share
    return results


def _work(set_up: SetUp[Any, Any], pipe: Connection, core: int | None) -> None:
    if core is not None:
        take_turns_on_core(core)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        with set_up() as job:
            for item in iter(pipe.recv, None):
                try:
                    pipe.send(job(item))
                except (UsageError, OSError):
                    raise
                except Exception:
                    pipe.send(Failed(traceback.format_exc()))
                    return
    except (UsageError, GraderError, OSError) as error:
        with contextlib.suppress(OSError):
            pipe.send(error)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)  # the sandbox sees this, ends its processes and removes its files
