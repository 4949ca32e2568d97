"""A course with pytest files: its bank, its kit and its audit."""

import os
import shutil
import subprocess
import sys
import textwrap

import pytest

from grader.course.bank.builder import Kept, build_bank
from grader.course.bank.from_tests import inside_news
from grader.course.bank.from_tests.solution_run import SolutionRun
from grader.course.code import CourseCode
from grader.course.location import open_course
from grader.data import wire
from grader.errors import UsageError
from grader.grading.suite import Suite
from grader.kit.release.kit import write_kit
from grader.kit.release.public_tests import PublicTests
from tests.toys import copy_course


def test_drawn_examples_start_with_the_simplest_and_the_hidden_ones_are_others(plain_grader):
    checks = plain_grader.suites["learn"].tasks["centre"].checks
    public, hidden = (
        [wire.decode_case(case.arguments)["example"]["values"] for case in check.cases]
        for check in checks
        if check.name.endswith("test_gaps")
    )
    assert len(public[0]) == 1
    assert [7, 7, 8] in public
    assert hidden
    assert not any(values in public for values in hidden)


def test_a_test_that_the_solution_fails_is_named_with_its_values(plain_course, tmp_path):
    edit = ("reference/learn/test_learn.py", "([5], 5)", "([5], 6)")
    course = open_course(copy_course(plain_course, tmp_path / "course", edit))
    with pytest.raises(
        UsageError, match=r"(?s)the solution fails test_mean\[values2-6\].*5\.0 == 6 ± .* is False"
    ):
        build_bank(CourseCode(course, course.assignments[0]))


def test_a_reworded_test_keeps_its_cases_and_gets_its_new_rule(plain_grader, plain_course, tmp_path):
    edit = ("reference/learn/test_learn.py", "the sum over the count", "the average")
    course = open_course(copy_course(plain_course, tmp_path / "course", edit))
    old = plain_grader.suites["learn"].bank
    new = build_bank(CourseCode(course, course.assignments[0]), Kept(old, with_answers=True))
    assert new.tasks["mean"].checks[0].rule == "It is the average."
    assert new.tasks["centre"].cases_digest() == old.tasks["centre"].cases_digest()


def test_the_kit_runs_the_public_tests_and_holds_nothing_of_the_hidden_ones(plain_course, tmp_path):
    kit = tmp_path / "kit"
    write_kit(plain_course, kit)
    own = [path for path in kit.rglob("*") if path.is_file() and ".harness/grader" not in path.as_posix()]
    own.remove(kit / ".harness/written.json")  # digests, in which any four digits may turn up
    for secret in (b"4242", b"5151", b"6160", b"8181", b"731.0", b"secret_values"):
        assert not [path for path in own if secret in path.read_bytes()]
    solution = plain_course.solution(plain_course.assignments[0])
    (kit / "learn.py").write_text(solution.replace('"saved"', "unknown"))
    environment = os.environ | {"PYTHONPATH": str(kit / ".harness")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=kit, env=environment, capture_output=True, text=True
    )
    assert "1 failed, 11 passed" in done.stdout
    assert "Unknown pytest.mark" not in done.stdout
    assert "in save\n    print(len(values), unknown)" in done.stdout

    (kit / "learn.py").unlink()
    shutil.copy(plain_course.reference / "learn/test_learn.py", kit / "old_tests.txt")
    with pytest.raises(UsageError, match=r"old_tests\.txt holds the hidden test test_mean_unseen"):
        write_kit(plain_course, kit)


def small_course(root, solution, tests, settings="", **files):
    folder = root / "reference/hw"
    folder.mkdir(parents=True)
    config = "seed: 1\nhidden_seed: 8675309123456789\nassignments: [{id: hw, tasks: [{id: f, points: 10}]}]\n"
    (root / "assignments.yaml").write_text(config + settings)
    start = "import numpy as np, pytest\nfrom hw import f\n"
    for name, text in {"hw.py": solution, "test_f.py": start + textwrap.dedent(tests), **files}.items():
        (folder / name).write_text(text)
    course = open_course(root)
    return CourseCode(course, course.assignments[0])


def test_a_test_that_a_variant_passes_only_outside_goes_inside_and_the_author_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(SolutionRun, "seconds", 1000)  # however slow the machine is
    tests = """
        def test_own_memory(): assert f(np.arange(4)).base is None
        def test_large(): assert f(np.arange(400_000.0))[-1] == 399_999
    """
    bank = build_bank(small_course(tmp_path, "def f(X):\n    return X[1:].copy()\n", tests))
    (news,) = inside_news("hw", bank)
    assert "test_own_memory, since it would else misjudge" in news and "test_large" not in news
    assert "can read such a test" in news
    assert bank.needs.answer_mb > 3


def test_a_test_does_not_go_inside_for_the_longer_time_that_it_would_have_there(tmp_path):
    solution, limits = (
        "def f():\n    return sum(n for n in range(3 * 10**6))\n",
        "limits: {call_seconds: 0.02}",
    )
    with pytest.raises(UsageError, match=r"more than 0.02 s\. Raise `call_seconds`"):
        build_bank(small_course(tmp_path, solution, "def test_it(): assert f()", limits))


@pytest.mark.parametrize(
    ("table", "is_refused"),
    [
        ('ROWS = [("a", 1), ("ab", 2), ("CANARY", 6)]\nPUBLIC, HIDDEN = ROWS[:2], ROWS[2:]', True),
        ('ROWS = [r.split(",") for r in open("rows.csv")]\nPUBLIC, HIDDEN = ROWS[:2], ROWS[2:]', True),
        ('PUBLIC = [("a", 1), ("ab", 2)]\nHIDDEN = [*PUBLIC, ("CANARY", 6)]', False),
    ],
)
def test_hidden_rows_reach_no_kit(tmp_path, table, is_refused):
    tests = f"""{table}
@pytest.mark.parametrize("text, size", PUBLIC)
def test_public(text, size): assert f(text) == int(size)
@pytest.mark.hidden
def test_hidden():
    for text, size in HIDDEN: assert f(text) == int(size)
"""
    code = small_course(
        tmp_path, "def f(s):\n    return len(s)\n", tests, **{"rows.csv": "a,1\nab,2\nCANARY,6"}
    )
    suite = Suite(code.course, code.assignment, build_bank(code))
    if is_refused:
        with pytest.raises(UsageError, match=r"line 3, has values that only the hidden test test_hidden"):
            PublicTests(suite)
    else:
        assert b"CANARY" not in b"".join(PublicTests(suite).files.values())
