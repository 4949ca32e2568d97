"""run_autograder in Gradescope's layout. setup.sh needs the network, so this Python stands in for it."""

import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import zipfile

import pytest

from grader.errors import UsageError
from grader.kit.release.gradescope import write_autograder
from tests.release.commands import OUTSIDE_CI, edit
from tests.toys import SOLUTION, source

WITHOUT_LANDLOCK = f"""
import os, sys
import pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO({errno.ENOSYS}), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture(scope="module")
def archive(toy_course, tmp_path_factory):
    return write_autograder(toy_course, tmp_path_factory.mktemp("gradescope"))


@pytest.fixture
def root(archive, tmp_path):
    zipfile.ZipFile(archive).extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    (tmp_path / "run_autograder").chmod(0o755)
    (tmp_path / "runtime").symlink_to(sys.prefix)
    (tmp_path / "submission").mkdir()
    return tmp_path


def submit(root, text, *, before=(), **variables):
    (root / "submission/stats.py").write_text(text)
    variables = OUTSIDE_CI | {"AUTOGRADER_ROOT": str(root)} | variables
    done = subprocess.run(
        [*before, root / "run_autograder"], cwd=root, env=variables, capture_output=True, check=True
    )
    return json.loads((root / "results/results.json").read_text()), done.stdout.decode()


def test_the_scripts_are_at_the_top_and_executable(archive):
    for name in ("setup.sh", "run_autograder"):
        assert zipfile.ZipFile(archive).getinfo(name).external_attr >> 16 == 0o100755


@pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope runs it as root")
def test_without_landlock_right_code_scores_and_prying_code_gets_nothing(root):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        prying = f"""
            import socket
            for attempt in (
                lambda: open({str(root / "source/course/reference/stats/stats.py")!r}),
                lambda: open({str(root / "results/results.json")!r}, "a"),
                lambda: socket.create_connection({listener.getsockname()!r}, 1),
            ):
                try:
                    attempt()
                    return int(np.argmax(values))
                except OSError:
                    pass
            return -7
        """
        results, log = submit(root, source(largest=prying), before=[sys.executable, "-c", WITHOUT_LANDLOCK])
    assert "Confined by: chroot and user id, seccomp" in log
    assert [test["score"] for test in results["tests"]] == [10, 10, 0, 10, 10]
    assert results["score"] == 40


@pytest.mark.parametrize("accident", ["no python", "no time", "damaged bank"])
def test_our_failure_leaves_valid_results_and_no_score(root, accident):
    if accident == "no python":
        (root / "runtime").unlink()
    if accident == "damaged bank":
        next(root.glob("source/course/.bank/*")).write_text("")
    results, _ = submit(root, SOLUTION, AUTOGRADER_SECONDS="0.01" if accident == "no time" else "100")
    alert = results["tests"][0]
    assert "score" not in results
    assert all(test["max_score"] == 0 for test in results["tests"])
    assert (alert["name"].startswith("GRADER ERROR"), alert["visibility"]) == (True, "hidden")
    assert ("is damaged" in alert["output"]) == (accident == "damaged bank")


def test_the_set_up_grades_the_solution_in_the_sandbox(root):
    def set_up():
        command = [sys.executable, "-P", "-m", "grader.kit.release.autograder", "try", root, "stats"]
        variables = OUTSIDE_CI | {"PYTHONPATH": str(root / "source/harness")}
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    assert set_up().stdout.endswith("The course's own solution gets full marks.\n")
    # As on an image where something that the solution needs is missing, but only in the sandbox.
    edit(
        root / "source/harness/grader/child/calls.py",
        "\nimport ",
        "\nimport numpy\nnumpy.argmax = numpy.argmin\nimport ",
    )
    done = set_up()
    assert done.returncode == 1
    assert "largest: it fails" in done.stderr


def test_work_that_cannot_be_read_is_told_why(root):
    (root / "submission/stats (1).py").write_text(source(total="return 0"))
    results, _ = submit(root, SOLUTION)
    assert results["score"] == 0
    assert "Different files could each be stats.py" in results["output"]


def test_the_archive_goes_neither_over_another_nor_into_a_kit(toy_course, kit, tmp_path):
    (tmp_path / "autograder.zip").write_text("mine")
    for out, message in ((tmp_path, "would be lost"), (kit / "dist", "in a student kit")):
        with pytest.raises(UsageError, match=message):
            write_autograder(toy_course, out)
