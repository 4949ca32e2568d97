"""Putting the cases of a test to one student's code."""

import contextlib
import functools
import io
import itertools
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from grader.data import wire
from grader.pytests import properties
from grader.pytests.examiner import Examiner
from grader.pytests.plugin import is_outcome
from grader.pytests.precedents import Conversation, Send
from grader.pytests.session import Session
from grader.pytests.transcript import Transcript
from grader.pytests.wording import account_of
from grader.sandbox.channel import Budget
from grader.sandbox.child.examinee import Examinee
from grader.sandbox.child.messages import Fault, Outcome
from grader.sandbox.child.turns import SHARED_FOLDER
from grader.sandbox.cpu_limit import OutOfTime, cpu_limit
from grader.sandbox.runner import Runner

PASSED, DISCARDED = wire.encode(True), wire.encode(None)  # the second when `assume` turns an example down
_MEMORY_BYTES = 2**31  # that the test's own code may take, whatever the student's answers make it compute


class Attempt(Outcome):
    """`answer` is PASSED, DISCARDED, or else `sentence` and `detail` together."""

    sentence: str = ""
    detail: str = ""
    transcript: Transcript | None = None
    changed_inputs: bool = False
    was_skipped: bool = False


@functools.lru_cache(maxsize=4096)
def id_of(case: bytes) -> str:
    return str(wire.decode_case(case)["test"])


def own_seconds(call_seconds: float) -> float:
    """CPU time for the test's own code, in one case."""
    return max(3 * call_seconds, 6)


@dataclass
class Trial:
    session: Session
    runner: Runner
    seconds: float  # for one call
    budget: Budget
    hidden: bool = False
    watched: Sequence[str] = ()
    object_places: Sequence[str] | None = None  # see `Examiner`
    keeps_inputs: bool = False  # whether the student's changes to the test's values go to copies
    make_link: Callable[..., Examiner] = Examiner
    patience: float = 1  # the share of `own_seconds` that is allowed
    is_debugged: bool = False  # a debugger needs the terminal, and all the time that it likes
    errors: list[BaseException] = field(default_factory=list)  # those of code that runs in this process

    def run(self, cases: Sequence[bytes]) -> list[Attempt]:
        """An attempt for each case, up to and including the first whose fault is fatal."""
        attempts: list[Attempt] = []
        for id, group in itertools.groupby(cases, id_of):
            attempts += self.recall_or_run(id, list(group))
            if attempts[-1].fault and attempts[-1].fault.is_fatal:
                break
        return attempts

    def recall_or_run(self, id: str, cases: list[bytes]) -> list[Attempt]:
        precedents = self.session.precedents
        if precedents is None or self.object_places is None or self.runner.live_module:
            return self.run_item(id, cases, self.send)
        test = wire.encode([cases, list(self.watched), self.keeps_inputs])
        conversation = Conversation[Attempt](precedents, test, self.send)
        if attempts := conversation.follow():
            return attempts
        attempts = self.run_item(id, cases, conversation.send)
        if conversation.has_diverged:
            self.session.precedents = None
            return self.run_item(id, cases, self.send)
        if all(attempt.answer == PASSED for attempt in attempts):
            conversation.keep(attempts)
        return attempts

    @contextlib.contextmanager
    def setting(self) -> Iterator[None]:
        runner = self.runner
        if not runner.live_module and (runner.channel is None or runner.has_seen_hidden > self.hidden):
            runner.start(describe=False)  # now, so that it inherits nothing of the tests' setting
        with self.session.active(), warnings.catch_warnings(), contextlib.ExitStack() as more:
            if not self.is_debugged:
                more.enter_context(contextlib.redirect_stdout(io.StringIO()))
                more.enter_context(contextlib.redirect_stderr(io.StringIO()))
            if not self.runner.live_module:
                more.enter_context(_memory_limit())
            yield

    def run_item(self, id: str, cases: list[bytes], send: Send) -> list[Attempt]:
        attempts: list[Attempt] = []

        def each_case(put: Callable[[bytes], Attempt]) -> None:
            for case in cases:
                attempts.append(attempt := put(case))
                if attempt.fault and attempt.fault.is_fatal:
                    return

        has_examples = "example" in wire.decode_case(cases[0])
        with self.setting():
            rest = self.open_item(id, each_case if has_examples else None, send)
        if has_examples and rest.answer == PASSED:
            return attempts
        is_fatal = bool(rest.fault and rest.fault.is_fatal)
        if len(attempts) == len(cases) or (attempts and attempts[-1].fault and attempts[-1].fault.is_fatal):
            attempts.pop()  # it went wrong at the very end
        return attempts + [rest] * (1 if is_fatal else len(cases) - len(attempts))

    def open_item(
        self, id: str, use: Callable[[Callable[[bytes], Attempt]], None] | None, send: Send
    ) -> Attempt:
        """Run one test. For one with `@given`, `use` is handed a function that tries it on a case."""
        session, link = self.session, self.connect(send)
        link.shares_folder = SHARED_FOLDER in session.items[id].fixturenames
        self.begin(link, id.encode())

        def try_examples(test: Callable[..., object]) -> None:
            prepared = link.transcript

            def put(case: bytes) -> Attempt:
                restart_timer()
                link.transcript = prepared.branch()
                self.begin(link, case)
                try:
                    test(**wire.decode_case(case)["example"])
                except BaseException as error:
                    if not is_outcome(error):
                        raise
                    return self.attempt(link, error)
                return self.attempt(link, None)

            assert use
            use(put)

        def body(item: pytest.Function) -> None:
            if use:
                properties.with_examples(item, try_examples)
                return
            with properties.derandomised(item) if properties.is_property(item) else contextlib.nullcontext():
                item.ihook.pytest_runtest_call(item=item)

        error = None
        try:
            seconds = self.patience * own_seconds(self.runner.limits.call_seconds)
            with cpu_limit(0 if self.is_debugged else seconds) as restart_timer:
                error = session.run(id, link, body)
        except OutOfTime:
            session.is_spoilt, link.lost = True, Fault("timeout", "Timeout", "")
        return self.attempt(link, error)

    def connect(self, send: Send) -> Examiner:
        session = self.session
        given = {name: kind for name, kind in vars(session.student).items() if isinstance(kind, type)}
        link = self.make_link(send, given, session.modules, session.folder, session.chance)
        link.object_places, link.turn.watched = self.object_places, list(self.watched)
        link.copies.keeps_own = self.keeps_inputs
        self.local = None
        if module := self.runner.live_module:
            self.local = Examinee(link.answer_turn, module, given)
            link.send = self.local.answer
        return link

    def send(self, payload: bytes) -> bytes:
        self.runner.cases_put += 1
        return self.runner.converse(payload, self.seconds, self.budget, hidden=self.hidden).payload

    def begin(self, link: Examiner, key: bytes) -> None:
        self.started = time.process_time()
        self.session.chance.start(key)
        self.session.snapshot.rewind_generators()
        link.turn.seed, link.printed, link.failure, link.copies.own_changes = key, "", None, 0

    def attempt(self, link: Examiner, error: BaseException | None) -> Attempt:
        used, self.started = time.process_time() - self.started, time.process_time()
        self.budget.seconds -= used
        self.runner.clock.seconds -= used
        if self.budget.seconds < 0:
            link.lost = link.lost or Fault("timeout", "TaskTimeout", "")
        error = link.failure or error
        printed = link.printed[: self.runner.limits.output_kb * 1024]
        attempt = Attempt(PASSED, printed=printed, called=link.called)
        attempt.changed_inputs = link.copies.own_changes > 0
        if link.lost:
            self.runner.restart()
        if fault := link.lost or getattr(error, "fault", None):
            attempt.answer, attempt.fault = b"", self.runner.trimmed(fault)
            if self.local and (raised := self.local.last_error):
                self.errors.append(raised)
                attempt.fault.frames = self.runner.frames(raised)  # type: ignore[attr-defined]
        elif error and properties.is_assumption(error):
            attempt.answer = DISCARDED
        elif error:
            attempt.sentence, attempt.detail = account_of(error, self.session.folder)
            attempt.answer = wire.encode([attempt.sentence, attempt.detail])
            attempt.was_skipped = isinstance(error, _SKIPS) or type(error).__name__ == "SkipTest"
        attempt.transcript = (
            link.transcript if attempt.answer != PASSED or self.object_places is None else None
        )
        return attempt


_SKIPS: tuple[Any, ...] = (pytest.skip.Exception, pytest.xfail.Exception)


@contextlib.contextmanager
def _memory_limit() -> Iterator[None]:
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
