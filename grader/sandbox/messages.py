"""What the grader and the student's process say to each other, each message behind a four-byte length."""

import functools
import marshal
from typing import Literal

from msgspec import Struct, msgpack

from grader.result import Excerpt, Frame, Note
from grader.sandbox.limits import MAX_ANSWER_MB

USUAL_REPLY_BYTES = 2**20  # what any process may send at once
MAX_REPLY_BYTES = MAX_ANSWER_MB * 2**20
VALUES_PER_MB = 100_000  # a float takes 9 bytes
HEADER_BYTES = 4

Statement = tuple[str, int]  # a file, and the line at which one of its top-level statements starts
WHOLE_FILE = 0  # in place of that line, while the file is compiled


class Message(Struct, tag=True, array_like=True):
    pass


# The types in which a stand-in answers: the solution's; those of the student's own function;
# or lists for arrays, and the other kind of set.
Types = Literal["solution", "own", "plain"]


class StandIns(Struct):
    """The tasks that another process is to answer for."""

    targets: dict[str, list[str] | None]  # with the names of their parameters; None for a variable
    fits: list[str]  # those of them that make a model
    types: Types = "solution"
    sources: dict[str, str] = {}  # by target, the solution's code, where it has to run in this process


class Load(Message, kw_only=True):
    # For each file that students complete, the functions, classes and variables that hold its tasks.
    definitions: dict[str, list[str]]
    files: dict[str, bytes] = {}  # the student's
    given_files: dict[str, bytes] = {}  # the course's modules
    data: list[str] = []  # the names of the course's data files and folders
    targets: list[str] = []  # to describe
    given: list[str] = []
    packages: tuple[str, ...] = ()  # those that the student's code may import
    withheld: list[str] = []  # those that the zygote has only for tests, and that this process is to lack
    forbidden: list[str] = []
    skip: list[Statement] = []
    seconds: float = 0
    output_bytes: int = 0
    max_values: int = VALUES_PER_MB  # in one answer
    stand_ins: StandIns | None = None
    offered: list[str] = []  # the tasks that it runs for another process
    is_solution: bool = False  # so the messages of its errors are not for that other process
    is_mirrored: bool = False  # whether changes in place reach the other process
    is_stepped: bool = False  # whether each top-level statement waits for `Proceed`
    graded_on: tuple[int, int] | None = None  # in a kit, the version of the instructor's Python


class Probe(Struct, frozen=True):
    """The function `name` of a module of probes; or, with none, the student's own function of that name."""

    name: str
    bytecode: bytes | None = None  # so that no process spends time compiling it
    parameters: tuple[str, ...] = ()  # of the student's function, to pass arguments by position
    in_place: tuple[str, ...] = ()  # arguments that it may change, whose final values are part of the answer
    is_variable: bool = False  # the answer is the value of that name, uncalled
    may_change: tuple[str, ...] = ()  # arguments whose changes are neither reported nor part of the answer


@functools.cache
def bytecode_of(probes: str) -> bytes:
    return marshal.dumps(compile(probes, "<probes>", "exec", dont_inherit=True))


class Ask(Message):
    probe: Probe
    cases: list[bytes]
    seconds: float
    watched: list[str] = []  # tasks whose calls are to be noted
    measure: bool = False  # whether each outcome has `seconds` and `warned`
    in_batches: bool = False  # whether outcomes may wait for later ones, and so be lost with the process


class Remote(Message):
    """A turn in a conversation between two processes, which the grader passes on unread."""

    payload: bytes
    is_provider: bool  # whether this process offers tasks in that conversation, or asks for them
    is_reusable: bool = False  # the same question always gets this answer
    seconds: float = 0
    generators: bytes = b""  # the state of the global random generators, if a stand-in draws from them


class Service(Message):
    """Work for one of the harness's own functions in the student's process, and then its reply."""

    name: str
    payload: bytes
    seconds: float = 0


class Proceed(Message):
    pass


class Ready(Message):
    """The process is set up, and none of the student's code has run yet."""


class Starting(Message):
    statement: Statement


class Target(Struct):
    state: Literal["written", "stub", "missing"]
    source: Excerpt | None = None
    changed_later: Excerpt | None = None  # the last statement in a later cell that changes this variable


class Loaded(Message):
    targets: dict[str, Target]
    notes: list[Note]


class Fault(Struct):
    kind: Literal["exception", "timeout", "crash"]
    type: str
    message: str
    frames: list[Frame] = []

    @property
    def is_fatal(self) -> bool:
        """Whether it ends the check: the process is unfit for more, or more would take too long."""
        return self.kind != "exception" or self.type in ("MemoryError", "RecursionError")

    @property
    def spoils_process(self) -> bool:
        return self.is_fatal and self.type != "RecursionError"


class Outcome(Message):
    answer: bytes = b""
    fault: Fault | None = None
    changed: list[str] = []  # the arguments that the call altered
    printed: str = ""
    called: list[str] = []  # of the watched tasks and the stand-ins
    seconds: float = 0  # of CPU time
    warned: bool = False  # by a RuntimeWarning, as NumPy does of an overflow or a division by zero


Request = Load | Proceed | Ask | Service | Remote
Reply = Ready | Starting | Loaded | Outcome | Service | Remote

_encode = msgpack.Encoder().encode
decode_request = msgpack.Decoder(Request).decode
decode_reply = msgpack.Decoder(Reply).decode


def framed(message: Message) -> bytes:
    body = _encode(message)
    return len(body).to_bytes(HEADER_BYTES) + body
