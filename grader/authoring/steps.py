"""A probe that is written as the lines which a student would type."""

import ast
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

GIVEN = "_given"  # in a written probe, the function that leaves out the keywords which a case lacks


@dataclass(frozen=True)
class Steps:
    """Statements, then an expression that gives the answer.

    A name in them is the student's, `np`, one of probes.py, or else a key of the case. A keyword argument
    such as `m=m` is left out when the case lacks that key.
    """

    source: str
    defaults: Mapping[str, Any] = field(default_factory=dict)  # literals, for keys that a case may lack
    tried: int = 1  # for a check with `raises`: how many of the last steps may raise

    def __post_init__(self) -> None:
        if not any(isinstance(last, ast.Expr) for last in self.parsed()[-1:]):
            raise ValueError(f"a probe ends with an expression that gives the answer, unlike {self.source!r}")

    @property
    def names(self) -> set[str]:
        return {node.id for step in self.parsed() for node in ast.walk(step) if isinstance(node, ast.Name)}

    def parsed(self) -> list[ast.stmt]:
        try:
            return ast.parse(textwrap.dedent(self.source)).body
        except SyntaxError as error:
            raise ValueError(f"cannot read the probe {self.source!r}: {error.msg}") from None
