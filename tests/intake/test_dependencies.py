"""The slicer finds what code depends on, and little else."""

import ast

import pytest

from grader.source.dependencies import needed_by, parts_named, parts_of

FILES = {
    "ops.py": """
TABLE = {}
TABLE[1] = 2
x = 5
def look(x): return TABLE[x]
def relu(x): return max(x, 0)
""",
    "net.py": """
import ops
from ops import look as find
class Net:
    def __init__(self): self.w = find(1)
    def forward(self, x): return ops.relu(x)
    def loss(self, x): return self.forward(x)
class Other:
    def forward(self, x): return x
""",
}
PARTS = [part for file, text in FILES.items() for part in parts_of(ast.parse(text), file)]


@pytest.mark.parametrize(
    ("target", "stop_at", "lines"),
    [
        ("look", [], {"ops.py": [2, 3, 5]}),
        ("Net.loss", [], {"ops.py": [2, 3, 5, 6], "net.py": [2, 3, 4, 5, 6, 7]}),
        ("Net.loss", ["Net.forward", "look"], {"ops.py": [5], "net.py": [3, 4, 5, 6, 7]}),
    ],
)
def test_a_slice_has_what_its_target_uses(target, stop_at, lines):
    needed = needed_by(parts_named([target], PARTS), PARTS, stop_at=parts_named(stop_at, PARTS))
    assert [(part.file, part.node.lineno) for part in needed] == [(f, n) for f in lines for n in lines[f]]
