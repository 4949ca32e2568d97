"""Sharing work that runs no student code among forked processes."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from grader.errors import GraderError

Item = TypeVar("Item")
Done = TypeVar("Done")


def in_parallel(
    function: Callable[[Item], Done], items: Sequence[Item], jobs: int, worth_a_process: int = 25
) -> list[Done]:
    """In any order. Unlike those of Python's own pools, the processes stop if this one is killed."""
    jobs = min(jobs, len(items) // worth_a_process)
    if jobs < 2 or sys.platform != "linux":
        return list(map(function, items))
    context, pipes, processes = multiprocessing.get_context("fork"), [], []
    try:
        for at in range(jobs):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(ours)
            processes.append(context.Process(target=_work, args=(function, items[at::jobs], theirs, pipes)))
            processes[-1].start()
            theirs.close()
        replies = [pipe.recv() for pipe in pipes]
    except EOFError:
        raise GraderError("A process of the grader's died. Run the command again.") from None
    finally:
        for process in processes:
            process.terminate()
            process.join()
    if error := next((reply for reply in replies if isinstance(reply, Exception)), None):
        raise error
    return [done for reply in replies for done in reply]


def _work(
    function: Callable[[Any], Any], items: Sequence[Any], pipe: Connection, others: list[Connection]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in others:
        other.close()
    parent = multiprocessing.parent_process()
    assert parent
    try:
        reply: object = [function(item) for item in items if parent.is_alive()]
    except Exception as error:
        reply = error
    if parent.is_alive():
        pipe.send(reply)
