"""Imports go one way, in the order that docs/architecture.md gives."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# These belong to a feature's package, and run in the student's process. They count as part of `child`.
CHILD_SIDE = ("mending.child", "variants.child")


@pytest.fixture(scope="module")
def trees():
    paths = (ROOT / "grader").rglob("*.py")
    names = {path: ".".join(path.relative_to(ROOT / "grader").with_suffix("").parts) for path in paths}
    return {name.removesuffix(".__init__"): ast.parse(path.read_bytes()) for path, name in names.items()}


@pytest.fixture(scope="module")
def imports(trees):
    """Late ones count too, and those that are only for types."""
    found = {name: set() for name in trees if not name.startswith("__")}
    for name in found:
        for node in ast.walk(trees[name]):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("grader."):
                module = node.module.removeprefix("grader.")
                inner = (f"{module}.{alias.name}" for alias in node.names)
                found[name].update(each if each in trees else module for each in inner)
    return found


def test_a_package_imports_only_from_those_above_it(imports):
    table = (ROOT / "docs/architecture.md").read_text().split("| Package | Job |")[1].split("\n\n")[0]
    rows = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in table.splitlines()[2:]]
    levels = {name: at for at, row in enumerate(rows) for name in row}
    upward = [
        (name, other)
        for name, others in imports.items()
        for other in others
        if levels["child" if other.startswith(CHILD_SIDE) else other.split(".")[0]]
        > levels[name.split(".")[0]]
    ]
    assert upward == []


def test_no_modules_import_each_other(imports):
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)
