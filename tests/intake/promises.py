"""What must hold of intake for any input. The property tests and the fuzzer share these."""

import contextlib
from pathlib import PurePosixPath

import msgspec

from grader.errors import UsageError
from grader.intake import limits
from grader.intake.limits import Refused
from grader.intake.tidy import tidy
from grader.intake.tree import File
from grader.lms.download import read_class

MODULES = ["naive_bayes", "decision_tree"]


def assert_safe(submission):
    msgspec.json.encode(submission.notes)
    assert sum(map(len, submission.files.values())) <= limits.KEPT_BYTES
    for name in submission.files:
        path = PurePosixPath(name)
        assert str(path) == name and not path.is_absolute() and ".." not in path.parts
        assert "\0" not in name and "\\" not in name and len(name.encode()) <= 255
        assert not any(str(folder) in submission.files for folder in path.parents)


def check_file(name, content):
    with contextlib.suppress(Refused):
        assert_safe(tidy("ines", [File(name, len(content), content)], MODULES, {"naive_bayes": ["f"]}))


def check_class(path):
    try:
        entries = read_class(path, MODULES).entries
    except UsageError:
        return
    assert len({entry.student.casefold() for entry in entries}) == len(entries)
    for entry in entries:
        assert 0 < len(entry.student.encode()) < 200 and entry.student[0] != "."
        assert not set(entry.student) & set("/\\\0\n\x1b")
        with contextlib.suppress(Refused):
            assert_safe(entry.load())
