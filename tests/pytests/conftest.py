import shutil
from pathlib import Path

import pytest

from grader.course.bank.store import open_banks
from grader.course.location import open_course
from tests.conftest import grader_for, one_at_a_time

collect_ignore = ["course"]  # its tests are for the grader to run


@pytest.fixture(scope="session")
def plain_course(shared_folder):
    root = shared_folder / "pytests"
    with one_at_a_time(shared_folder / "pytests.lock"):
        if not root.exists():
            shutil.copytree(Path(__file__).with_name("course"), root)
        course = open_course(root)
        open_banks(course)
    return course


@pytest.fixture(scope="session")
def plain_grader(plain_course):
    with grader_for(plain_course) as grader:
        yield grader
