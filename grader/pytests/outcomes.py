"""What a test is asked and what comes of it, wherever it runs, and the limits on its own code."""

import contextlib
import io
import sys
import warnings
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.data import wire
from grader.pytests import DISCARDED, PASSED
from grader.pytests.call_log import CallLog
from grader.pytests.prepared import PreparedTest
from grader.pytests.running import MAX_DETAIL, Ending
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Outcome

_MEMORY_BYTES = 2**31  # that the test's own code may take, whatever the student's answers make it compute
_MAX_STATEMENT = 300  # characters that are quoted


class Questions(NamedTuple):
    cases: list[bytes]
    seconds: float  # for one call
    budget: Budget
    hidden: bool = False
    watched: Sequence[str] = ()
    # Where the solution gives an object and no data, such as `fit()`. None if this is the solution.
    object_places: Collection[str] | None = None


class PytestOutcome(Outcome):
    """`answer` is PASSED, DISCARDED, or else `sentence` and `detail` together."""

    sentence: str = ""
    detail: str = ""
    was_skipped: bool = False
    object_places: Collection[str] = ()  # where this code gave an object
    # Only of a test that runs outside.
    log: CallLog | None = None
    shared_values: bool = False  # whether a list, array or other mutable value crossed
    changed_inputs: bool = False
    obstacle: str = ""  # why it should not

    def note_ending(self, test: PreparedTest, ending: Ending) -> None:
        if ending.kind == "passed":
            self.answer = PASSED
        elif ending.kind == "discarded":
            self.answer = DISCARDED
        else:
            code = test.statement_at(ending.file, ending.line)
            self.sentence = f"The test failed at `{code[:_MAX_STATEMENT]}`." if code else "The test failed."
            self.detail = ending.detail[:MAX_DETAIL]
            self.was_skipped = ending.kind == "skipped"
            self.answer = wire.encode([self.sentence, self.detail])


def own_seconds(call_seconds: float) -> float:
    """CPU time for one case: outside for the test's own code, and inside for the student's too."""
    return max(3 * call_seconds, 6)


@contextlib.contextmanager
def quietly(folder: Path) -> Iterator[None]:
    """For a test's own code in the grader's process."""
    with (
        contextlib.chdir(folder),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        yield


@contextlib.contextmanager
def memory_limit() -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    wanted = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + _MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (wanted if soft < 0 else min(soft, wanted), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
