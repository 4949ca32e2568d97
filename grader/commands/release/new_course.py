"""A new course to edit: a copy of the built-in one, with a hidden seed of its own."""

import os
import re
import secrets
from pathlib import Path

from grader.commands.release.text_files import fill
from grader.course.location import CONFIG_FILE, builtin_root, open_course
from grader.course.stubs import make_stub
from grader.errors import UsageError
from grader.files import write_whole

_SEEDS = range(10**18, 2**63)


def write_course(folder: Path) -> None:
    if folder.is_dir() and any(path.name not in (".git", ".DS_Store") for path in folder.iterdir()):
        raise UsageError(f"{folder} is not empty. Name a new or empty folder.")
    builtin = open_course(builtin_root())
    files = course_files(builtin.root) | {".gitignore": fill("course-gitignore")}
    seed = f"hidden_seed: {secrets.choice(_SEEDS)} # draws the hidden ones; keep it secret"
    files[CONFIG_FILE] = re.sub(rb"(?m)^hidden_seed:.*", seed.encode(), files[CONFIG_FILE])
    for assignment in builtin.assignments:
        stub = make_stub(builtin.solution(assignment), assignment)
        files[f"student_template/{assignment.module_file}"] = stub.encode()
    for name, content in files.items():
        write_whole(folder / name, content)


def course_files(root: Path) -> dict[str, bytes]:
    paths = [root / CONFIG_FILE]
    for folder, folders, files in os.walk(root / "reference", followlinks=True):
        folders[:] = [name for name in folders if name != "__pycache__" and not name.startswith(".")]
        paths += [Path(folder, name) for name in files if not name.startswith(".")]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
