"""Pictures of what the student's code does on one fixed, public case."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.authoring.checks import Probe, caller
from grader.data.figures import Figure
from grader.data.plain import Plain
from grader.data.wire import Case


@dataclass(frozen=True)
class Picture:
    task: str
    probe: Probe  # lines of source, or a function of picture_probes.py
    case: Mapping[str, Any]
    draw: Callable[[Case, Plain, Plain], Sequence[Figure]]  # gets the student's answer, then the solution's
    declared_at: str = field(default_factory=caller, compare=False, kw_only=True)
