"""What the grader asks of the editor, and its replies. Versions of the code and cases go by number."""

from msgspec import Struct

from grader.sandbox.messages import Probe

SERVICE = "mend"
AS_HANDED_IN = 0  # the number of the version with no edit
CUT_OFF = "OutOfSteps"  # the type of the fault when a run is stopped
MAX_STEPS = 24  # that are followed line by line


class _Request(Struct, tag=True, array_like=True):
    pass


class Rewrite(Struct, frozen=True):
    """A function after an edit. Lines are numbered as the file was handed in."""

    file: str
    first: int
    last: int
    text: str
    line: int  # of the edit
    kind: str


class Open(_Request):
    checks: list[tuple[Probe, list[bytes]]]  # their cases are numbered through, from 0
    target: str
    fees: dict[
        str, int
    ]  # the other tasks' functions, which are never edited, with the steps that a call costs
    applied: list[Rewrite]  # earlier mends, to build on


class Propose(_Request):
    """List the edits to a version. It is watched on these cases, to rank them."""

    version: int
    failing: list[tuple[int, int]]  # each a case and its limit of steps
    passing: list[tuple[int, int]]


class Proposals(Struct, array_like=True):
    first: int  # they are numbered on from this
    costs: list[float]  # rising: how unlikely each is as the mend that a person would make
    steps: int


class Try(_Request):
    """Run versions on cases, in order, until the allowance of steps is spent."""

    runs: list[tuple[int, int, int]]  # each a version, a case and its limit of steps
    allowance: int


class Ran(Struct, array_like=True):
    steps: int
    answer: bytes = b""
    changed: list[str] = []
    fault: str | None = None  # the type of the exception
    reached: int = 0  # how many of the student's lines ran


class Describe(_Request):
    """The reply is a `Rewrite` for each edit that leads to the version."""

    version: int


Request = Open | Propose | Try | Describe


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
