"""What the grader asks of the student's process about the lines of their code, and its replies."""

from msgspec import Struct

from grader.sandbox.changes import Attempt, CodeChange
from grader.sandbox.messages import Probe
from grader.source.edits.draft import TextEdit

MAX_STEPS = 24  # that are followed line by line


class Prepare(Struct, tag=True, array_like=True):
    """For the service "mend". The reply is the statements that work out the target, if it is a variable."""

    target: str
    is_variable: bool
    is_misshapen: bool  # as in `Facts`
    # The other tasks' functions, which are never edited, each with the steps that a call costs.
    call_costs: dict[str, int]
    applied: list[CodeChange]  # earlier mends, to build on


class Propose(Struct, tag=True, array_like=True):
    """For the service "mend": list the edits to one version, which is watched on these cases to rank them."""

    failing: list[Attempt]
    passing: list[Attempt]


class Proposals(Struct, array_like=True):
    texts: list[CodeChange]  # of each function that ran, as the version has it
    edits: list[tuple[int, TextEdit]]  # the likeliest first, each after the position of its text
    steps: int


class Follow(Struct):
    """For the service "follow". The reply is a list of steps: more than `MAX_STEPS` if the call goes on."""

    probe: Probe
    case: bytes
    function: str


class LineRun(Struct):
    file: str
    line: int
    values: dict[str, str]  # of the variables that the line changed
    result: str | None = None  # if it returned
