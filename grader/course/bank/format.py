"""A stored bank. Cases, answers and patterns stay encoded until they are needed."""

from typing import Literal

from msgspec import Struct, field, msgpack

from grader.course.limits import Needs
from grader.files import digest
from grader.sandbox.messages import Probe, bytecode_of

UNCHANGED = "arguments_unchanged"  # the check that every task with an array or list argument gets for free


class StoredCase(Struct, array_like=True, frozen=True, eq=False):
    arguments: bytes
    answer: bytes  # the solution's
    accepted: bytes | None  # the pattern of right answers; None where a law or judge decides
    traits: list[str] = []


class StoredTest(Struct, kw_only=True):
    """What running a pytest test on the solution showed."""

    names: list[str]  # of the student's functions, methods and attributes that it uses
    object_places: list[str]  # the places, such as `fit()`, and comparisons where the solution gives no data
    changes_inputs: bool  # the solution changes the test's values in place
    inside: str = ""  # why it runs beside the student's code, if it does
    constants: list[int] = []  # the numbers of those that pass it, of the constants that were tried


class StoredCheck(Struct, kw_only=True, eq=False):
    name: str  # the author's id, which the public and the hidden part of a drawn check share
    rule: str
    probe: str | None  # a function of probes.py
    cases: list[StoredCase]  # smallest first
    weight: float
    points: float | None = None  # its worth, if the author gave one; a public and a hidden part share it
    hidden: bool = False
    is_half: bool = field(default=False, name="has_twin")  # the check has a public and a hidden half
    weak: bool = False
    is_drawn: bool = False
    is_law: bool = False
    practice: bytes = b""  # how to score the public split of a threshold
    is_automatic: bool = False  # one that every model gets unasked
    test: StoredTest | None = None  # if it is a pytest test

    @property
    def id(self) -> str:
        return f"{self.name}.hidden" if self.hidden and self.is_half else self.name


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
    has_mutable_arguments: bool = False  # other than those that it may change
    in_place: tuple[str, ...] = ()
    may_change: tuple[str, ...] = ()
    is_variable: bool = False
    mistakes: list[StoredMistake] = []  # in a student's kit, which has no code to work them out
    guides: list[StoredCheck] = []  # the calls that its tests make; they earn nothing

    def cases_digest(self) -> str:
        """Of its cases and their right answers. Rules and weights are no part of it."""
        return digest(msgpack.encode([check.id, check.cases]) for check in self.checks)


class Bank(Struct, kw_only=True, eq=False):
    format: Literal[1, 2] = 2
    digest: str  # of its cases and of the course's code, so that results with one digest were judged alike
    probes: str  # the source of probes.py
    tasks: dict[str, StoredTask]
    needs: Needs = field(default_factory=Needs)  # the solution's, from which the limits follow
    graded_on: tuple[int, int] | None = None  # in a student's kit, the version of the instructor's Python

    def probe(self, task: StoredTask, name: str | None) -> Probe:
        if name:
            return Probe(name, bytecode_of(self.probes), in_place=task.in_place, may_change=task.may_change)
        return Probe(
            task.target,
            parameters=task.parameters,
            in_place=task.in_place,
            may_change=task.may_change,
            is_variable=task.is_variable,
        )
