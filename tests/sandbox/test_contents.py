"""Student code can read all that its process has imported, so no module that judges or holds a secret is."""

import pytest

from grader.data import wire
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Probe

# Packages and modules of `grader`, each with all that is inside it.
MAY_RUN_BESIDE_STUDENT_CODE = (
    "data",
    "errors",
    "result",
    "source",
    "loader",
    "sandbox",
    "child",
    "mending.child",
    "variants.child",
    "variants.messages",
    "variants.ties",
    "pytests.inside",
    "pytests.running",
    "pytests.comparisons",
    "pytests.private_calls",
)
LISTING = b"""
import sys
held = [name.removeprefix("grader.") for name, module in sys.modules.items()
        if name.startswith("grader.") and not hasattr(module, "__path__")]
"""


@pytest.mark.parametrize("test_imports", [(), ("pytest",)])
def test_only_the_listed_modules_are_in_a_students_process(toy_grader, test_imports):
    with toy_grader.launcher.runner(toy_grader.course.assignments[0], {"stats.py": LISTING}) as runner:
        runner.test_imports = test_imports
        (outcome,) = runner.ask(Probe("held", is_variable=True), [wire.encode({})], 10, Budget(10))
    held, allowed = wire.decode_answer(outcome.answer), tuple(f"{n}." for n in MAY_RUN_BESIDE_STUDENT_CODE)
    assert "loader.importing" in held
    assert [name for name in held if not f"{name}.".startswith(allowed)] == []
