"""The wheel, installed away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.course.bank.store import bank_path

CHECKOUT = Path(__file__).parents[1]
NOBODY = 65534


@pytest.fixture(scope="module")
def home(builtin_course):
    """A folder that any user can reach, with the wheel unpacked and one bank in the cache."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
        subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
        zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site-packages")
        (folder / "cache/ml-grader").mkdir(parents=True)
        shutil.copy(bank_path(builtin_course, builtin_course.assignments[0]), folder / "cache/ml-grader")
        folder.chmod(0o777)
        yield folder


def environment(home):
    paths = f"{home / 'site-packages'}:{sysconfig.get_path('purelib')}"
    return os.environ | {"PYTHONPATH": paths, "XDG_CACHE_HOME": str(home / "cache"), "HOME": str(home)}


def test_the_demo_works(home):
    command = [sys.executable, "-m", "grader", "demo", "--assignment", "naive_bayes"]
    done = subprocess.run(command, cwd=home, env=environment(home), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"Open {home / 'grader-demo/index.html'}\n" in done.stdout
    assert done.stdout.endswith("grader mark grader-demo\n")
    assert "Drawing" not in done.stderr
    assert len(list(home.glob("grader-demo/reports/*.html"))) == 30


def pythons_for_nobody():
    for python in (sys.executable, shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)):
        readable = ["test", "-x", python or "", "-a", "-r", sysconfig.get_path("purelib")]
        if subprocess.run(readable, user=NOBODY, check=False).returncode == 0:
            yield python


@pytest.mark.parametrize("user", ["ourselves", "nobody"])
def test_the_installed_solutions_are_closed_to_a_submission(home, user):
    python, switch = sys.executable, {}
    if user == "nobody":
        python, switch = os.geteuid() == 0 and next(pythons_for_nobody(), None), {"user": NOBODY}
        if not python:
            pytest.skip("needs root, and an interpreter that other users can run")
    course = home / "site-packages/grader/builtin"
    solution = course / "reference/naive_bayes/naive_bayes.py"
    for name, text, status in (
        ("honest", solution.read_text(), 0),
        ("prying", f"exec(open('{solution}').read())", 1),
    ):
        (home / name).mkdir(exist_ok=True)
        (home / name / "naive_bayes.py").write_text(text)
        arguments = [
            "check",
            name,
            "--course",
            course,
            "--assignment",
            "naive_bayes",
            "--out",
            f"{user}-{name}",
        ]
        done = subprocess.run(
            [python, "-m", "grader", *arguments],
            cwd=home,
            env=environment(home),
            capture_output=True,
            text=True,
            **switch,
        )
        assert done.returncode == status, done.stderr
        assert ("NotAllowed" in done.stdout) == (name == "prying")
