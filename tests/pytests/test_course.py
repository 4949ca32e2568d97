"""A course with pytest files: its bank, its kit and its audit."""

import os
import shutil
import subprocess
import sys

import pytest

from grader.course.bank.builder import build_bank
from grader.course.code import CourseCode
from grader.course.location import open_course
from grader.data import wire
from grader.errors import UsageError
from grader.kit.release.kit import write_kit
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
    assert "in save\n    print(len(values), unknown)" in done.stdout

    (kit / "learn.py").unlink()
    shutil.copy(plain_course.reference / "learn/test_learn.py", kit / "old_tests.txt")
    with pytest.raises(UsageError, match=r"old_tests\.txt holds the hidden test test_mean_unseen"):
        write_kit(plain_course, kit)
