"""The student's process: it loads one submission, then answers cases until its channel closes."""

import faulthandler
import os
import signal
import sys
import traceback
import types
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from grader.sandbox.child import messages
from grader.sandbox.child.calls import bind, fault_of, own_frames, put_case, steady
from grader.sandbox.child.grafting import Grafter
from grader.sandbox.child.loader import Loader
from grader.sandbox.child.messages import (
    Ask,
    Fault,
    Load,
    Loaded,
    Outcome,
    Probe,
    Ready,
    Service,
    Starting,
    Statement,
)
from grader.sandbox.child.surroundings import Surroundings

_exit = os._exit
SERVICES: dict[str, Callable[["Server", bytes], bytes]] = {}


def keep_imports_to(allowed: Iterable[str]) -> None:
    """Leave only the standard library and these packages, so that what else is installed changes no grade."""
    for name in allowed:
        __import__(name)
    library = Path(os.__file__).parent
    homes = (library, library.parent / "DLLs")
    sys.path[:] = [
        entry
        for entry in sys.path
        if Path(entry) in homes or Path(entry).name == "lib-dynload" or entry.endswith(".zip")
    ]
    sys.meta_path[:] = [
        f for f in sys.meta_path if getattr(f, "__module__", "").startswith("_frozen_importlib")
    ]


class Server:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = os.fdopen(incoming, "rb")
        self.outgoing = os.fdopen(outgoing, "wb")
        request = self.receive()
        assert isinstance(request, Load)
        self.request = request
        self.is_loading = True
        for name, content in request.files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        self.surroundings = Surroundings(request.output_bytes, uses_chance=request.uses_chance)
        faulthandler.enable(outgoing, all_threads=False)  # a crash leaves its traceback on the channel
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, self.time_out)

    def serve(self) -> NoReturn:
        self.send(Ready())
        self.loader = Loader(self.request, self.announce)
        self.module = self.load(self.loader)
        while True:
            request = self.receive()
            self.surroundings.before_check()
            if isinstance(request, Ask):
                self.answer(request)
            else:
                assert isinstance(request, Service)
                _set_timer(request.seconds)
                reply = SERVICES[request.name](self, request.payload)
                _set_timer(0)
                self.send(Service(request.name, reply))

    def load(self, loader: Loader) -> types.ModuleType:
        grafter = Grafter(self.request.graft) if self.request.graft else None
        if grafter:
            loader.preset = grafter.functions
        self.surroundings.before_check()
        self.surroundings.before_case(b"")
        module = loader.load()
        self.surroundings.after_statement()
        self.is_loading = False
        if grafter:
            grafter.apply(module, self.request.given)
        targets = {target: loader.describe(module, target) for target in self.request.targets}
        _set_timer(0)
        self.send(Loaded(targets, loader.notes))
        return module

    def announce(self, statement: Statement) -> None:
        if self.is_loading:
            self.surroundings.after_statement()
            self.surroundings.before_case(b"")
            self.send(Starting(statement))
            _set_timer(self.request.seconds)

    def answer(self, request: Ask) -> None:
        for case in request.cases:
            _set_timer(request.seconds)
            outcome = self.put(request.probe, case)
            _set_timer(0)
            self.send(outcome)
            if outcome.fault and outcome.fault.is_fatal:
                return

    def put(self, probe: Probe, case: bytes) -> Outcome:
        surroundings = self.surroundings
        surroundings.before_case(case)
        try:
            try:
                outcome = put_case(bind(probe, self.module), case, self.request.given)
            finally:
                surroundings.after_case()
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # frees what a blow-up took
            outcome = Outcome(fault=fault_of(error, self.request.files))
        if surroundings.capture.kept:
            outcome.printed = steady(surroundings.printed, self.request.output_bytes)
        return outcome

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
        self.outgoing.write(messages.framed(reply))
        self.outgoing.flush()


def _set_timer(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def serve_standard_streams(allowed: list[str]) -> NoReturn:
    """The entry point where processes are spawned, not forked."""
    incoming, outgoing = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)
    keep_imports_to(allowed)
    Server(incoming, outgoing).serve()
