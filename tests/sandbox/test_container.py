"""Grading where nothing confines natively, with a made-up engine. benchmarks/platforms.py uses a real one."""

import csv
import json
import os
import sys
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from click.testing import CliRunner

from grader.commands import main
from grader.commands.container import inside
from grader.commands.container.image import recipe
from grader.course.location import open_course
from tests.toys import SOLUTION, copy_course, write_class

ENGINE = f"""#!{sys.executable} -S
import json, os, sys
log = open(sys.argv[0] + ".log", "a+")
print(json.dumps(sys.argv[1:]), file=log)
log.seek(0)
is_built, is_docker = '["build"' in log.read(), sys.argv[0].endswith("docker")
sys.exit(dict(info=is_docker, image=not is_built, build=0, run=3)[sys.argv[1]])
"""


@pytest.fixture
def grade(toy_course, tmp_path, monkeypatch):
    """Runs the command with these engines installed, of which Docker is not running."""
    monkeypatch.delattr(os, "fork")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("GRADER_ENGINE", raising=False)
    monkeypatch.chdir(tmp_path)
    write_class(tmp_path / "week 1, late", {"ada": SOLUTION})

    def grade(*engines):
        for name in engines:
            Path(name).write_text(ENGINE)
            Path(name).chmod(0o755)
        options = ["--out", "term", "--course", str(toy_course.root), "--assignment", "stats", "--reveal"]
        return CliRunner().invoke(main, ["grade", "week 1, late", *options])

    return grade


def test_without_an_engine_it_says_how_to_get_one(grade):
    done = grade()
    assert done.exit_code == 2
    assert all(word in done.output for word in ("Docker", "Podman", "WSL2", "--unconfined"))
    assert "does not answer" in grade("docker").output


def test_the_image_is_built_once_and_gets_only_what_it_needs(grade, toy_course, tmp_path):
    assert [grade("docker", "podman").exit_code, grade().exit_code] == [3, 3]
    calls = list(map(json.loads, Path("podman.log").read_text().splitlines()))
    assert [call[0] for call in calls] == ["info", "image", "build", "run", "info", "image", "run"]
    run = calls[-1]
    assert run[run.index("--network") + 1] == "none"
    mounts = csv.reader(each.removeprefix("--mount=") for each in run if each.startswith("--mount="))
    assert {Path(mount[1].removeprefix("source=")): "readonly" in mount for mount in mounts} == {
        toy_course.root / "assignments.yaml": True,
        toy_course.reference: True,
        toy_course.bank_folder: False,
        tmp_path / "week 1, late": True,
        tmp_path / "term": False,
    }
    assert run[run.index("--") + 1 :] == [
        *("grade", "--course", str(toy_course.root), str(tmp_path / "week 1, late")),
        *("--out", str(tmp_path / "term"), "--assignment", "stats", "--reveal"),
    ]


def test_the_image_has_the_courses_packages_in_the_versions_that_are_here(toy_course, tmp_path):
    edits = [
        ("assignments.yaml", "    title: Statistics", "    allowed_imports: [sklearn]"),
        ("reference/stats/checks.py", "from grader", "import pandas\nfrom grader"),
    ]
    files = recipe(open_course(copy_course(toy_course, tmp_path / "course", *edits)))
    assert {"scikit-learn", "pandas"} <= set(files["requirements.txt"].split("\n"))
    assert "seaborn" not in files["requirements.txt"]
    assert f"numpy=={np.__version__}" in files["constraints.txt"].split("\n")
    assert "scipy==" in files["constraints.txt"]


def test_windows_paths_get_a_place_in_the_container():
    assert inside(PureWindowsPath(r"C:\Users\Zoë\term 1")) == "/mnt/c/Users/Zoë/term 1"
    assert inside(PureWindowsPath(r"\\files\staff\term")) == "/mnt/files/staff/term"
