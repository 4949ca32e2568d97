"""Worker processes that each have a grader and a sandbox of their own."""

import contextlib
import functools
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from grader.course.bank.format import Bank
from grader.course.launcher import LauncherSettings, open_launcher, prove_confinement
from grader.course.location import Course
from grader.parallel import Failed, run_in_workers
from grader.pipeline import Grader

__all__ = ["Failed", "Pool"]

Item = TypeVar("Item")
Done = TypeVar("Done")


@dataclass
class Pool:
    course: Course
    banks: dict[str, Bank]
    settings: LauncherSettings
    size: int

    def run(
        self, job: Callable[[Grader, Item], Done], items: Iterable[Item]
    ) -> Generator[tuple[Item, Done | Failed], None, None]:
        """Yields in the order of finishing."""
        return run_in_workers(functools.partial(self.with_grader, job), items, self.size)

    @contextlib.contextmanager
    def with_grader(self, job: Callable[[Grader, Item], Done]) -> Iterator[Callable[[Item], Done]]:
        with open_launcher(self.settings) as launcher:
            grader = Grader(self.course, self.banks, launcher)  # while the sandbox warms up
            prove_confinement(launcher)
            yield functools.partial(job, grader)
