"""An instructor's plain pytest files. The tests run in the grader's process, and call into the student's."""

from pathlib import Path

CONFTEST = "conftest.py"


def pytest_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("test_*.py"))
