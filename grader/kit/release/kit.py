"""The student kit: starter files, handouts, data, public cases and laws, and a harness to run them."""

import dataclasses
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec
import yaml

from grader import __version__
from grader.course.bank.bank_file import bank_bytes
from grader.course.bank.format import Bank
from grader.course.bank.store import open_banks
from grader.course.config import AssignmentConfig
from grader.course.data_files import given_paths
from grader.course.kit_version import stamp
from grader.course.launcher import can_confine
from grader.course.location import CONFIG_FILE, KIT_HARNESS, Course
from grader.errors import UsageError
from grader.grading.suite import Suite
from grader.kit.release.handouts import handout_files
from grader.kit.release.harness import kit_harness
from grader.kit.release.leaks import refuse_leaks
from grader.kit.release.notebook import as_notebook, stamped
from grader.kit.release.public_bank import public_bank, record_mistakes
from grader.kit.release.public_code import public_code
from grader.kit.release.public_tests import public_tests
from grader.kit.release.requirements import KIT_PACKAGES, allowed_imports, kit_requirements
from grader.kit.release.starter import starter_files
from grader.kit.release.text_files import fill
from grader.outputs import Outputs
from grader.pipeline.solution import require_solution_passes
from grader.software import PYTHON

Announce = Callable[[str], None]
Files = dict[str, bytes]  # by path within the kit
_FIXED_FILES = {
    "README.md": "README.md",
    "pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
    ".github/workflows/check.yml": "github.yml",
    ".gitlab-ci.yml": "gitlab.yml",
    f"{KIT_HARNESS}/pyproject.toml": "pyproject.toml",
    f"{KIT_HARNESS}/start.py": "start.py",
}
_PRIVATE_KEYS = ("hidden_seed", "time_zone", "late", "due", "hidden", "public")
_LOCAL_IMAGE = re.compile(r"(!\[[^\]]*\]\()(?!\w+:)")
# The most that is searched for secrets, of what others have put in the folder.
_MAX_FILES, _MAX_BYTES = 1000, 50_000_000


class _KitFolder(Outputs):
    """What it holds before a release: an earlier kit, and other people's files."""

    def __init__(self, root: Path) -> None:
        super().__init__(root, f"{KIT_HARNESS}/written.json")

    def has_released(self, assignment: str) -> bool:
        return f"{KIT_HARNESS}/cases/{assignment}.bank" in self.marks

    def others(self) -> dict[str, bytes]:
        """What no release wrote, or what has been edited since. Students get it too, so it is searched."""
        found: dict[str, bytes] = {}
        size = 0
        for folder, folders, files in os.walk(self.root):
            if "pyvenv.cfg" in files:
                folders.clear()
                continue
            folders[:] = [name for name in folders if name not in (".git", "__pycache__", ".hypothesis")]
            for path in filter(Path.is_file, (Path(folder, name) for name in files)):
                name = path.relative_to(self.root).as_posix()
                if path == self.ledger or (name in self.marks and self.is_ours(name)):
                    continue
                size += path.stat().st_size
                if len(found) == _MAX_FILES or size > _MAX_BYTES:
                    raise UsageError(
                        f"{self.root} holds too much to be searched for secrets. Name an empty folder."
                    )
                found[name] = path.read_bytes()
        return found


def write_kit(
    course: Course, out: Path, announce: Announce = lambda text: None, *, as_notebooks: bool = False
) -> None:
    """Assignments that were released into `out` before stay in it, and keep their form."""
    out = out.resolve()
    if course.root.is_relative_to(out) or out.is_relative_to(course.reference.resolve()):
        raise UsageError(f"{out} holds the course's own files. Give the kit a folder of its own.")
    folder, chosen = _KitFolder(out), course.assignments
    released = [a for a in course.config.assignments if a in chosen or folder.has_released(a.id)]
    earlier = [assignment.id for assignment in released if assignment not in chosen]
    if earlier:
        announce(f"The kit keeps {', '.join(earlier)}, brought up to date with the course.")
    course = dataclasses.replace(course, assignments=released)
    others, code = folder.others(), public_code(course)
    starters = {assignment.id: starter_files(course, assignment, announce) for assignment in released}
    banks = open_banks(course, announce)
    require_solution_passes(course, banks, confine=can_confine(course))
    recorded = record_mistakes(course, banks)

    suites = [Suite(course, assignment, banks[assignment.id]) for assignment in released]
    code = {name: text for suite in suites for name, text in public_tests(suite).files.items()} | code
    files = _within(f"{KIT_HARNESS}/course", code) | {CONFIG_FILE: _config(course)}
    given: dict[str, bytes] = {}
    for suite in suites:
        id = suite.assignment.id
        if f"{id}.ipynb" in folder.marks or (as_notebooks and any(each.id == id for each in chosen)):
            starters[id] = _as_notebook(course, suite.assignment, starters[id])
        _merge(files, _assignment_files(suite, public_bank(suite, recorded), starters[id]))
        _merge(given, _given_files(course, suite.assignment))
    everything = _harness_files(course, files, starters)
    if "README.md" in given:  # the assignment has its own
        everything["CHECKS.md"] = everything.pop("README.md")
    _merge(everything, files)
    _merge(everything, given)
    folder.require_room(folder.changed(everything))
    refuse_leaks(suites, others | files, given)
    folder.write(everything, remove=list(folder.marks))


def _merge(files: dict[str, bytes], addition: Mapping[str, bytes]) -> None:
    for name, content in addition.items():
        if files.setdefault(name, content) != content:
            raise UsageError(
                f"The kit would hold two different files called {name}. Rename one, or, if they belong to "
                "two assignments, release each into a folder of its own."
            )


def _as_notebook(course: Course, assignment: AssignmentConfig, starters: Files) -> Files:
    if any(name.endswith(".ipynb") for name in starters):
        return starters
    if list(starters) != [f"{assignment.id}.py"]:
        raise UsageError(f"{assignment.id} has several files, so it cannot be released as one notebook.")
    handout = handout_files(course, assignment)[f"{assignment.id}.md"].decode()
    text = _LOCAL_IMAGE.sub(r"\1handouts/", handout)
    notebook = as_notebook(starters[f"{assignment.id}.py"].decode("utf-8-sig"), text, assignment)
    return {f"{assignment.id}.ipynb": notebook.encode()}


def _assignment_files(suite: Suite, bank: Bank, starters: Files) -> Files:
    assignment = suite.assignment
    files = _within("handouts", handout_files(suite.course, assignment))
    for name, starter in starters.items():
        if name.endswith(".py"):
            files[name] = stamp(bank).encode() + starter.decode("utf-8-sig").encode()
        else:
            files[name] = stamped(Path(name), starter, stamp(bank))
    tasks = [id for id, task in bank.tasks.items() if any(not check.hidden for check in task.checks)]
    files[f"tests/test_{assignment.id}.py"] = fill("test.py", assignment=assignment, tasks=tasks)
    files[f"{KIT_HARNESS}/cases/{assignment.id}.bank"] = bank_bytes(bank)
    return files


def _given_files(course: Course, assignment: AssignmentConfig) -> Files:
    """Twice: checks use a copy of their own, which agrees with grading even if the student's is changed."""
    files = {
        Path(name, file.relative_to(path)).as_posix(): file.read_bytes()
        for name, path in given_paths(course, assignment).items()
        for file in filter(Path.is_file, [path, *path.rglob("*")])
    }
    home = course.solution_folder(assignment).relative_to(course.reference).as_posix()
    return files | _within(f"{KIT_HARNESS}/course/{home}", files)


def _harness_files(course: Course, files: Files, starters: dict[str, Files]) -> Files:
    values = {
        "course": course,
        "files": files,
        "starters": starters,
        "has_notebooks": any(name.endswith(".ipynb") for name in files),
        "imports": sorted({*KIT_PACKAGES, *allowed_imports(course)}),
        "python": PYTHON,
        "requirements": kit_requirements(course),
        "version": __version__,
    }
    fixed = {name: fill(template, **values) for name, template in _FIXED_FILES.items()}
    return fixed | _within(KIT_HARNESS, kit_harness(course, files))


def _config(course: Course) -> bytes:
    """Only the released assignments, and no deadlines: Windows knows no time zones."""
    config = msgspec.to_builtins(msgspec.structs.replace(course.config, assignments=course.assignments))
    tasks = [task for assignment in config["assignments"] for task in assignment["tasks"]]
    for section in (config, *config["assignments"], *tasks):
        for key, value in list(section.items()):
            is_unset = value is None or ("points" in section and (value is False or value == []))
            if is_unset or key in _PRIVATE_KEYS:
                del section[key]
    text = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return f"# Tasks, points and limits. Editing this file does not change your grade.\n{text}".encode()


def _within(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
