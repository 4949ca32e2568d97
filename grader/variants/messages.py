"""What the grader asks of the solution's process about a changed version of the solution."""

from msgspec import Struct

from grader.sandbox.changes import CodeChange
from grader.sandbox.messages import Probe

SERVICE = "variant"


class Program(Struct, frozen=True, array_like=True):
    """The solution, with a new text for one of its files, with one function changed, or as it is."""

    file: str
    text: str = ""
    change: CodeChange | None = None


class Question(Struct, array_like=True):
    """The reply is a list of outcomes, or None if there are too many ways to break the ties."""

    program: Program
    probe: Probe
    case: bytes
    every_tie: bool = False
    exact: bool = False  # these two are for the `TieBreaker`
    max_paths: int = 0
    wants_steps: bool = False  # the reply is then the number of steps that the solution takes on the case
