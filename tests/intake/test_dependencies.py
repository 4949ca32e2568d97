"""The slicer finds what code depends on, and little else."""

import ast

import pytest

from grader.source.dependencies import needed_by, parts_named, parts_of
from grader.source.imports import ModuleFolder, imports_in, libraries_in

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


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("import a.b as c, d", "a a.b d"),
        ("from a import (\n    b as x,  # import y\n    c,\n)", "a a.b a.c"),
        ("def f():\n    if x: from a import *; import b", "a b"),
        ("from . import a\nfrom ..b import c\nfrom .import d", "p p.q p.q.a p.b p.b.c p.q.d"),
        ("text = '''\nimport a\n'''\nimportant = from_import", ""),
    ],
)
def test_imports_are_read_without_parsing(code, names):
    assert imports_in(code, package="p.q") == set(names.split())


def test_imports_are_followed_from_file_to_file(tmp_path):
    files = {
        "main.py": "import os, numpy\nfrom ops.basic import add",
        "ops/__init__.py": "",
        "ops/basic.py": "def add():\n    from .deep import x",
        "ops/deep.py": "import main",
        "ops/unused.py": "",
    }
    (tmp_path / "ops").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert ModuleFolder(tmp_path).files_run_by(["main"]) == [tmp_path / name for name in list(files)[:4]]
    assert [libraries_in(files[name]) for name in ("main.py", "ops/basic.py")] == [{"numpy", "ops"}, set()]
