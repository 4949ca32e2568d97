"""Moved to `grader.kit.release`."""

import importlib
from typing import Any


def refuse_hidden_rows(code: Any, bank: Any, tests: Any) -> None:
    importlib.import_module("grader.kit.release.hidden_rows").refuse_hidden_rows(code, tests.tests)
