"""The student's process: it loads one submission, then answers cases until its channel closes."""

import faulthandler
import os
import signal
import sys
import time
import traceback
import types
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

from grader.child import libraries, plots
from grader.child.calls import bind, put_case, watching
from grader.child.surroundings import Surroundings
from grader.loader.importing import Loader
from grader.sandbox import messages, scratch
from grader.sandbox.faults import fault_of, own_frames, scrubbed
from grader.sandbox.messages import (
    Ask,
    Fault,
    Load,
    Loaded,
    Outcome,
    Probe,
    Ready,
    Remote,
    Service,
    Starting,
    Statement,
)

if TYPE_CHECKING:
    from grader.child.pytest_proxy import StudentEnd
    from grader.child.stand_ins import Offers, Replacer

_exit = os._exit
# Outcomes are sent together, since each write costs more than most calls do. A batch goes after this long,
# so that the grader can tell a slow case from many quick ones, or at this size.
_BATCH_SECONDS, _BATCH_BYTES = 0.02, 2**16
Handler = Callable[["Server", bytes], bytes]  # of a `Service`


class Server:
    def __init__(self, incoming: int, outgoing: int, services: Mapping[str, Handler]) -> None:
        self.services = services
        self.unsent = bytearray()  # outcomes
        self.incoming = os.fdopen(incoming, "rb")
        self.outgoing = os.fdopen(outgoing, "wb")
        request = self.receive()
        assert isinstance(request, Load)
        self.request = request
        self.is_loading = True
        libraries.withhold(request.withheld)
        scratch.place(request.files | request.given_files)
        self.surroundings = Surroundings(request.output_bytes)
        faulthandler.enable(outgoing, all_threads=False)  # a crash leaves its traceback on the channel
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, self.time_out)

    def serve(self) -> NoReturn:
        self.start()
        while True:
            self.reply_to(self.receive())

    def start(self) -> None:
        self.send(Ready())
        self.loader = Loader(self.request, self.announce, plots.show)
        self.module = self.load(self.loader)

    def reply_to(self, request: messages.Request) -> None:
        assert isinstance(request, Ask | Service | Remote)
        self.surroundings.before_check()
        if isinstance(request, Ask):
            self.answer(request)
            return
        _set_timer(request.seconds)
        reply = self.run_service(request) if isinstance(request, Service) else self.take_turn(request)
        _set_timer(0)
        self.send(reply)

    def run_service(self, request: Service) -> Service:
        return Service(request.name, self.services[request.name](self, request.payload))

    def take_turn(self, turn: Remote) -> Remote:
        """The other end is another process's stand-ins if tasks are on offer, and else a pytest test."""
        if not self.request.offered:
            return Remote(self.for_tests.answer(turn.payload), is_provider=True)
        self.surroundings.before_case(turn.payload)
        return self.offers.answer(turn)

    def load(self, loader: Loader) -> types.ModuleType:
        self.surroundings.before_check()
        self.surroundings.before_case(b"")
        module = loader.load()
        self.surroundings.after_statement()
        self.is_loading = False
        if self.replacer:
            self.replacer.apply()
            self.replacer.link.scope = vars(module)
        targets = {target: loader.describe(target) for target in self.request.targets}
        _set_timer(0)
        self.send(Loaded(targets, loader.notes))
        return module

    def announce(self, statement: Statement) -> None:
        if self.is_loading:
            self.surroundings.after_statement()
            self.surroundings.catch_output()  # chance is left as it is: the last statement may have seeded it
            self.send(Starting(statement))
            if self.request.is_stepped:
                self.receive()
            _set_timer(self.request.seconds)
            if self.replacer:
                self.replacer.apply()

    def answer(self, request: Ask) -> None:
        due = None  # when the batch is to go
        for number, case in enumerate(request.cases, 1):
            if due is None:
                due = time.monotonic() + _BATCH_SECONDS
                _set_timer(request.seconds + _BATCH_SECONDS if request.seconds else 0)
            outcome = self.outcome_of(request, case)
            is_last = number == len(request.cases) or bool(outcome.fault and outcome.fault.is_fatal)
            has_room = len(self.unsent) + len(outcome.answer) < _BATCH_BYTES
            if request.in_batches and not is_last and has_room and time.monotonic() < due:
                self.unsent += messages.framed(outcome)
                continue
            _set_timer(0)
            self.send(outcome)
            due = None
            if is_last:
                return

    def outcome_of(self, request: Ask, case: bytes) -> Outcome:
        put = self.put_and_measure if request.measure else self.put
        if request.watched:
            with watching(self.module, request.watched) as called:
                outcome = put(request.probe, case)
            outcome.called = sorted(called)
        else:
            outcome = put(request.probe, case)
        if self.replacer:
            outcome.called = sorted({*outcome.called, *self.replacer.called})
        return outcome

    def put(self, probe: Probe, case: bytes, module: types.ModuleType | None = None) -> Outcome:
        """`module` is a variant of the solution, in the place of the one that was loaded."""
        surroundings = self.surroundings
        surroundings.before_case(case)
        try:
            try:
                call = bind(probe, self.module if module is None else module)
                outcome = put_case(call, case, self.request.given, probe.may_change, self.request.max_values)
            finally:
                surroundings.after_case()
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # frees what a blow-up took
            outcome = Outcome(fault=fault_of(error, self.request.files))
        if surroundings.capture.kept:
            outcome.printed = scrubbed(surroundings.printed, self.request.output_bytes)
        return outcome

    def put_and_measure(self, probe: Probe, case: bytes) -> Outcome:
        started = time.process_time()
        with warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as warned:
            outcome = self.put(probe, case)
        outcome.seconds, outcome.warned = time.process_time() - started, bool(warned)
        return outcome

    @cached_property
    def replacer(self) -> "Replacer | None":
        if self.request.stand_ins is None:
            return None
        from grader.child.stand_ins import Replacer  # only with solutions

        return Replacer(self.request, self.loader, self.converse)

    @cached_property
    def offers(self) -> "Offers":
        from grader.child.stand_ins import Offers  # only with solutions

        return Offers(self.request, self.module, self.converse)

    @cached_property
    def for_tests(self) -> "StudentEnd":
        from grader.child.pytest_proxy import StudentEnd  # only with pytest files

        return StudentEnd(
            self.module,
            self.request.files,
            self.surroundings,
            self.replacer.called if self.replacer else (),
        )

    def converse(self, turn: Remote) -> Remote:
        self.send(turn)
        reply = self.receive()
        assert isinstance(reply, Remote)
        return reply

    def time_out(self, number: int, frame: types.FrameType | None) -> NoReturn:
        """Report and leave, since the student's code could swallow an exception."""
        self.surroundings.after_case()
        frames = own_frames(reversed(list(traceback.walk_stack(frame))), self.request.files)
        self.send(Outcome(fault=Fault("timeout", "Timeout", "", frames)))
        _exit(0)

    def receive(self) -> messages.Request:
        header = self.incoming.read(messages.HEADER_BYTES)
        if not header:
            _exit(0)
        request: messages.Request = messages.decode_request(self.incoming.read(int.from_bytes(header)))
        return request

    def send(self, reply: messages.Reply) -> None:
        batch, self.unsent = self.unsent, bytearray()
        self.outgoing.write(batch + messages.framed(reply))
        self.outgoing.flush()


def _set_timer(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
