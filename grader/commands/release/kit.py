"""The student kit: stubs, handouts, public cases and laws, and a harness to run them."""

from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec
import yaml

from grader import __version__
from grader.commands.release.folder import KitFolder
from grader.commands.release.handouts import handout_files
from grader.commands.release.harness import Harness
from grader.commands.release.leaks import refuse_leaks
from grader.commands.release.public_bank import public_bank, record_mistakes
from grader.commands.release.public_code import public_code
from grader.commands.release.text_files import fill
from grader.course.bank.store import open_banks
from grader.course.location import CONFIG_FILE, KIT_HARNESS, Course
from grader.course.stubs import make_stub
from grader.errors import UsageError
from grader.grading.suite import Suite
from grader.software import PYTHON

_MODULES = ("grader.__main__", "grader.commands.check", "grader.commands.check.pytest_items")
_FIXED_FILES = {
    "README.md": "README.md",
    "pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
    ".github/workflows/check.yml": "github.yml",
    ".gitlab-ci.yml": "gitlab.yml",
}


def write_kit(course: Course, out: Path, announce: Callable[[str], None] = lambda text: None) -> None:
    out = out.resolve()
    if course.root.is_relative_to(out) or out.is_relative_to(course.reference.resolve()):
        raise UsageError(f"{out} holds the course's own files. Give the kit a folder of its own.")
    folder = KitFolder(out)
    code = public_code(course)
    banks = open_banks(course, announce)
    record_mistakes(course, banks)
    suites = [Suite(course, assignment, banks[assignment.id]) for assignment in course.assignments]
    files = _within(f"{KIT_HARNESS}/course", code) | {CONFIG_FILE: _config(course)}
    for suite in suites:
        for name, content in _assignment_files(suite).items():
            if files.setdefault(name, content) != content:
                raise UsageError(f"Two assignments have a different {name}. Rename one.")
    ours = _harness_files(course)
    folder.require_room(files | ours)
    refuse_leaks(suites, folder.others | files)
    folder.write(files | ours)


def _assignment_files(suite: Suite) -> dict[str, bytes]:
    course, assignment = suite.course, suite.assignment
    tasks = [task for task in assignment.tasks if any(not c.hidden for c in suite.bank.tasks[task.id].checks)]
    return _within("handouts", handout_files(course, assignment)) | {
        assignment.module_file: make_stub(course.solution(assignment), assignment).encode(),
        f"tests/test_{assignment.id}.py": fill("test.py", assignment=assignment, tasks=tasks),
        f"{KIT_HARNESS}/cases/{assignment.id}.bank": msgspec.msgpack.encode(public_bank(suite)),
    }


def _harness_files(course: Course) -> dict[str, bytes]:
    harness = Harness(_MODULES, course.config.allowed_imports)
    project = fill("pyproject.toml", version=__version__, requirements=harness.requirements())
    files = {name: fill(template, course=course, python=PYTHON) for name, template in _FIXED_FILES.items()}
    return files | _within(KIT_HARNESS, harness.files() | {"pyproject.toml": project})


def _config(course: Course) -> bytes:
    """Only the released assignments, and no deadlines: Windows knows no time zones."""
    config = msgspec.to_builtins(msgspec.structs.replace(course.config, assignments=course.assignments))
    for key in ("hidden_seed", "time_zone", "late"):
        del config[key]
    for assignment in config["assignments"]:
        for key in ("due", *(key for key, value in assignment.items() if value is None)):
            assignment.pop(key, None)
        keys = ("id", "points", "target", "uses", "needs")
        assignment["tasks"] = [{k: task[k] for k in keys if task[k] != []} for task in assignment["tasks"]]
    text = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return f"# Tasks, points and limits. Editing this file does not change your grade.\n{text}".encode()


def _within(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
