"""An instructor's plain pytest files.

A test runs in one of two ways. *Outside*, it is in the grader's process and only its calls go to the
student's (`outside.py`). *Inside*, it is beside the student's code, and its comparisons are judged again
outside (`inside.py`). Either way pytest itself runs it (`running.py`). Start with `ways.py`.
"""

from pathlib import Path

from grader.data import wire

CONFTEST = "conftest.py"
PASSED = wire.encode(True)  # the answer to a case of a test
DISCARDED = wire.encode(None)  # the same, when Hypothesis's `assume` turns the example down


def pytest_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("test_*.py"))


def nodeid_of(case: bytes) -> str:
    return str(wire.decode_case(case)["test"])


def name_of(nodeid: str) -> str:
    """Without its file and its parametrisation."""
    return nodeid.partition("[")[0].partition("::")[2]
