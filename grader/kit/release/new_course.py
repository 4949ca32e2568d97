"""A new course to edit: a copy of the built-in one, with a hidden seed of its own."""

import os
import re
import secrets
from pathlib import Path

from grader.course.bank.private_seed import SEEDS
from grader.course.location import CONFIG_FILE, Course, builtin_root, open_course
from grader.errors import UsageError
from grader.files import write_whole
from grader.kit.release.starter import write_template
from grader.kit.release.text_files import fill


def write_course(folder: Path) -> None:
    if folder.is_dir() and any(path.name not in (".git", ".DS_Store") for path in folder.iterdir()):
        raise UsageError(f"{folder} is not empty. Name a new or empty folder.")
    builtin = open_course(builtin_root())
    files = course_files(builtin) | {".gitignore": fill("course-gitignore")}
    files[CONFIG_FILE] = re.sub(rb"(?m)^hidden_seed:.*", hidden_seed_line().encode(), files[CONFIG_FILE])
    for name, content in files.items():
        write_whole(folder / name, content)
    course = open_course(folder)
    for assignment in course.assignments:
        write_template(course, assignment)


def hidden_seed_line() -> str:
    return f"hidden_seed: {secrets.choice(SEEDS)} # draws the hidden cases; keep it secret"


def course_files(course: Course) -> dict[str, bytes]:
    """Without the data of assignments that the course was not narrowed to."""
    root, others = course.root, [a for a in course.config.assignments if a not in course.assignments]
    unwanted = [
        course.solution_folder(assignment) / name for assignment in others for name in assignment.files
    ]
    paths = [root / CONFIG_FILE]
    for folder, folders, files in os.walk(root / "reference", followlinks=True):
        folders[:] = [name for name in folders if name != "__pycache__" and not name.startswith(".")]
        paths += [Path(folder, name) for name in files if not name.startswith(".")]
    paths = [path for path in paths if not any(map(path.is_relative_to, unwanted))]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
