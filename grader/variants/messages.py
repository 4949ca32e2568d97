"""What the grader asks of the solution's process about a changed version of the solution."""

from msgspec import Struct

from grader.sandbox.messages import Probe

SERVICE = "variant"
CUT_OFF = "OutOfSteps"  # the type of the fault when a variant takes far longer than the solution


class Program(Struct, frozen=True, array_like=True):
    """One file of the solution, with some whole top-level statements replaced by `text`."""

    file: str
    text: str = ""
    lines: tuple[int, int] | None = (0, 0)  # the first and last that are replaced; None for the whole file


class Question(Struct, array_like=True):
    """The reply is a list of outcomes, or None if there are too many ways to break the ties."""

    program: Program
    probe: Probe
    case: bytes
    every_tie: bool
    exact: bool  # these two are for the `TieBreaker`
    max_paths: int
    wants_steps: bool = False  # the reply is then the number of steps that the solution takes on the case
