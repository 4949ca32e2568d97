import compileall
import shutil

import pytest

from grader.kit.release.kit import write_kit


@pytest.fixture(scope="session")
def released_kit(toy_course, tmp_path_factory):
    """Do not change it: use `kit`."""
    folder = tmp_path_factory.mktemp("released") / "kit"
    write_kit(toy_course, folder)
    compileall.compile_dir(folder / ".harness/grader", quiet=1)  # once, for all the copies
    return folder


@pytest.fixture
def kit(released_kit, tmp_path):
    """With a space and an accent in its path, as students' folders have."""
    return shutil.copytree(released_kit, tmp_path / "mes études")
