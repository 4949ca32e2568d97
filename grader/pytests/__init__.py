"""Running one test of an instructor's plain pytest files on a student's code.

`prepared.py` cuts the test out of its files, and pytest itself runs it (`running.py`), in one of two places:

- `outside.py`: in the grader's process. Only its calls go to the student's, through `proxy.py`.
- `inside.py`: beside the student's code. `inside_client.py` starts it, and makes its comparisons again.

Which of the two a test gets is chosen when the bank is drawn, in `course/bank/from_tests/`.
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
