"""An instructor's plain pytest files.

A test runs in one of two ways. *Outside*, it is in the grader's process and only its calls go to the
student's (`outside.py`). *Inside*, it is beside the student's code, and its comparisons are judged again
outside (`inside.py`). Either way pytest itself runs it (`running.py`). Start with `ways.py`.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from grader.data import wire

if TYPE_CHECKING:  # this module also runs beside the student's code
    from grader.course.bank.format import Bank

CONFTEST = "conftest.py"
PASSED = wire.encode(True)  # the answer to a case of a test
DISCARDED = wire.encode(None)  # the same, when Hypothesis's `assume` turns the example down
MARKED_INSIDE = "it is marked so"  # the reason to run inside that needs no telling


def pytest_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("test_*.py"))


def nodeid_of(case: bytes) -> str:
    return str(wire.decode_case(case)["test"])


def name_of(nodeid: str) -> str:
    """Without its file and its parametrisation."""
    return nodeid.partition("[")[0].partition("::")[2]


def inside_news(assignment: str, bank: "Bank") -> list[str]:
    """What the author should know of the tests that run inside without being marked so."""
    checks = (check for task in bank.tasks.values() for check in task.checks)
    reasons = {c.name: c.test.inside for c in checks if c.test and c.test.inside not in ("", MARKED_INSIDE)}
    if not reasons:
        return []
    listed = "".join(f"\n  {name}, since {reason}" for name, reason in reasons.items())
    return [
        f"These tests of {assignment} will run inside the sandbox, beside the student's code:{listed}\n"
        "A determined student's code can read such a test, even a hidden one. "
        "Mark a test with `@pytest.mark.inside` to accept that, and it is not listed again."
    ]
