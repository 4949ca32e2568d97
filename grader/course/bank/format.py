"""A stored bank (format 1). Cases, answers and patterns stay encoded until they are needed."""

from typing import Literal

from msgspec import Struct

from grader.sandbox.child.messages import Probe, bytecode_of

UNCHANGED = "arguments_unchanged"  # the check that every task with an array or list argument gets for free


class StoredCase(Struct, array_like=True, frozen=True, eq=False):
    arguments: bytes
    answer: bytes  # the solution's
    accepted: bytes | None  # the pattern of right answers; None where a law or judge decides
    traits: list[str] = []


class StoredCheck(Struct, kw_only=True, eq=False):
    name: str  # the author's id, which a drawn check shares with its hidden twin
    rule: str
    probe: str | None  # a function of probes.py
    cases: list[StoredCase]  # smallest first
    weight: float
    hidden: bool = False
    has_twin: bool = False
    weak: bool = False
    is_drawn: bool = False
    is_law: bool = False

    @property
    def id(self) -> str:
        return f"{self.name}.hidden" if self.hidden and self.has_twin else self.name


class Expectation(Struct, array_like=True):
    """What a known mistake does on one case."""

    pattern: bytes | None  # its wrong answers, under every tie-break
    may_be_right: bool
    options: int


class StoredMistake(Struct):
    id: str
    explanation: str
    expectations: dict[str, list[Expectation | None]]  # by public check; None where ties are too many


class StoredTask(Struct, kw_only=True):
    target: str
    parameters: tuple[str, ...]
    checks: list[StoredCheck]
    has_mutable_arguments: bool = False
    mistakes: list[StoredMistake] = []  # in a student's kit, which has no code to work them out


class Bank(Struct, kw_only=True, eq=False):
    format: Literal[1] = 1
    digest: str
    probes: str  # the source of probes.py
    tasks: dict[str, StoredTask]
    graded_on: tuple[int, int] | None = None  # in a student's kit, the version of the instructor's Python

    def probe(self, task: StoredTask, name: str | None) -> Probe:
        return Probe(name, bytecode_of(self.probes)) if name else Probe(task.target, None, task.parameters)
