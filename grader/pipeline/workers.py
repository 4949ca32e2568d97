"""Worker processes, each with a grader and a sandbox of its own. A worker that dies is replaced."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from grader.cores import available_cores, take_turns_on_core
from grader.course.bank.format import Bank
from grader.course.location import Course
from grader.errors import GraderError, UsageError
from grader.pipeline import Grader
from grader.sandbox.launcher import open_launcher, prove_confinement
from grader.sandbox.settings import Settings

Item = TypeVar("Item")
Done = TypeVar("Done")
ATTEMPTS = 2


@dataclass
class Failed:
    """The job broke, each time it was tried, through no fault of the submission's."""

    reason: str


@dataclass
class Pool:
    course: Course
    banks: dict[str, Bank]
    settings: Settings
    size: int

    def run(
        self, job: Callable[[Grader, Item], Done], items: Iterable[Item], next_up: list[Item] | None = None
    ) -> Generator[tuple[Item, Done | Failed], None, None]:
        """Yields in the order of finishing. An error that would spoil every item is raised instead.

        Items that the caller adds to `next_up` meanwhile go before the rest.
        """
        waiting = deque((item, 1) for item in items)
        busy: dict[Any, tuple[Item, int]] = {}
        processes = []
        # A worker is held to a core only if every core has one: else two runs might crowd the same few.
        free_cores = list(range(self.size)) if len(waiting) >= self.size == available_cores() else []
        cores: dict[Any, int | None] = {}

        def hand_out(pipe: Any) -> None:
            busy[pipe] = waiting.popleft()
            with contextlib.suppress(OSError):  # a dead worker is noticed when its reply is due
                pipe.send(busy[pipe][0])

        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        try:
            while waiting or busy:
                while waiting and len(busy) < self.size:
                    pipe, theirs = context.Pipe()
                    cores[pipe] = free_cores.pop() if free_cores else None
                    arguments = (self, job, theirs, cores[pipe])
                    processes.append(context.Process(target=_work, args=arguments, daemon=True))  # type: ignore[attr-defined]
                    processes[-1].start()
                    theirs.close()
                    hand_out(pipe)
                for ready in wait(list(busy)):
                    item, attempt = busy.pop(ready)
                    done = _reply(ready)
                    if not isinstance(done, Failed) and waiting:
                        hand_out(ready)
                    else:
                        _dismiss(ready)
                        if (core := cores.pop(ready)) is not None:
                            free_cores.append(core)
                    if isinstance(done, Failed) and attempt < ATTEMPTS:
                        waiting.appendleft((item, attempt + 1))
                    else:
                        yield item, done
                    while next_up:
                        waiting.appendleft((next_up.pop(), 1))
        finally:
            for process in processes:
                if busy or waiting or sys.exc_info()[0]:
                    process.terminate()
                process.join()


def _reply(pipe: Any) -> Any:
    try:
        reply = pipe.recv()
    except (EOFError, OSError):
        return Failed("The worker process died.")
    if isinstance(reply, Exception):
        raise reply
    return reply


def _dismiss(pipe: Any) -> None:
    with contextlib.suppress(OSError), pipe:
        pipe.send(None)


def _work(pool: Pool, job: Callable[[Grader, Any], Any], pipe: Connection, core: int | None) -> None:
    if core is not None:
        take_turns_on_core(core)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        with open_launcher(pool.settings) as launcher:
            grader = Grader(pool.course, pool.banks, launcher)
            prove_confinement(launcher)
            while (item := pipe.recv()) is not None:
                try:
                    pipe.send(job(grader, item))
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
