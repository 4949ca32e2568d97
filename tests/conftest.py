import contextlib
import dataclasses
import fcntl
import os
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.cores import available_cores
from grader.course.bank.store import open_banks
from grader.course.launcher import open_launcher, prove_confinement, settings_for
from grader.course.location import builtin_root, open_course
from grader.pipeline import Grader, Scope

# Many tests start the command, which would otherwise compile all its source each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a timeout, a lock or a browser."""
    return available_cores() + 1


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """One folder for all the test processes of this run."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@contextlib.contextmanager
def one_at_a_time(lock):
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@pytest.fixture(scope="session")
def builtin_course(shared_folder):
    """The built-in course, with its banks drawn."""
    course = open_course(builtin_root())
    with one_at_a_time(shared_folder / "builtin.lock"):
        open_banks(course)
    return course


@pytest.fixture(scope="session")
def toy_course(shared_folder):
    """A small course with short time limits, for tests of the harness itself. Do not change it: copy it."""
    root = shared_folder / "toy"
    with one_at_a_time(shared_folder / "toy.lock"):
        if not root.exists():
            shutil.copytree(Path(__file__).with_name("toy"), root)
        course = open_course(root)
        open_banks(course)
    return course


class QuickGrader(Grader):
    """It does not look for the faulty line unless asked, since that takes longer than all the rest."""

    def grade(self, submission, only=None, scope=None):
        return super().grade(submission, only, scope or Scope(mending=False))


@contextlib.contextmanager
def grader_for(course, kind=Grader):
    settings = settings_for(course, confine=True)
    with open_launcher(settings) as launcher:
        prove_confinement(launcher)
        yield kind(course, open_banks(course), launcher)


@pytest.fixture(scope="session")
def builtin_grader(builtin_course):
    with grader_for(builtin_course, QuickGrader) as grader:
        yield grader


@pytest.fixture(scope="session")
def toy_grader(toy_course):
    with grader_for(toy_course, QuickGrader) as grader:
        yield grader


@pytest.fixture(scope="session")
def patient_grader(toy_course):
    """For tests in which running out of time must not be what stops the code."""
    config = toy_course.config
    config = replace(config, limits=replace(config.limits, call_seconds=20, task_seconds=60))
    with grader_for(dataclasses.replace(toy_course, config=config), QuickGrader) as grader:
        yield grader
