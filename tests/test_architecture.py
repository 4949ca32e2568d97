"""Imports go one way, in the order that docs/architecture.md gives."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_package_imports_only_from_those_above_it():
    table = (ROOT / "docs/architecture.md").read_text().split("| Package | Job |")[1].split("\n\n")[0]
    rows = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in table.splitlines()[2:]]
    level = {name: at for at, row in enumerate(rows) for name in row}
    for path in (ROOT / "grader").rglob("*.py"):
        package = path.relative_to(ROOT / "grader").parts[0].removesuffix(".py")
        if not package.startswith("__"):
            imported = set(re.findall(r"^\s*(?:from|import) grader\.(\w+)", path.read_text(), re.MULTILINE))
            assert all(level[name] <= level[package] for name in imported), path
