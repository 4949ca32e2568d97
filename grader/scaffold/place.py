"""Where a new assignment goes, and writing it there without losing anything."""

import json
import keyword
from pathlib import Path
from typing import Any

from grader.course.config import CourseConfig
from grader.course.location import CONFIG_FILE, open_instructors_course
from grader.errors import UsageError
from grader.files import digest, write_whole
from grader.kit.release.new_course import hidden_seed_line
from grader.kit.release.text_files import fill
from grader.scaffold.entry import as_item, with_entry
from grader.scaffold.solution import is_library

# An assignment's folder has modules of these names.
_RESERVED = {"checks", "examples", "laws", "probes", "strategies", "mistakes", "figures", "alternatives"}
_RESERVED |= {"shared", "model", "solution"}
# While a task waits for an example call, this notes what was written, so that a second run may replace it.
_UNFINISHED = ".unfinished.json"


class Place:
    def __init__(self, id: str, solution: Path, course_path: Path | None) -> None:
        folders = [course_path] if course_path else [Path.cwd(), *Path.cwd().parents]
        is_there = (course_path and course_path.is_file()) or any(
            (f / CONFIG_FILE).is_file() for f in folders
        )
        self.course = open_instructors_course(course_path) if is_there else None
        self.config = self.course.config if self.course else CourseConfig(assignments=[], seed=1)
        self.root = self.course.root if self.course else (course_path or Path.cwd()).resolve()
        self.id, self.folder = id, self.root / "reference" / id
        note = self.folder / _UNFINISHED
        self.earlier = json.loads(note.read_bytes()) if note.is_file() else None
        if not (id.isascii() and id.isidentifier()) or keyword.iskeyword(id):
            raise UsageError(
                f"The id names the student's module, so it is one word such as hw_1, not {id!r}."
            )
        if id in _RESERVED or is_library(id, solution.parent):
            raise UsageError(f"There is already a module called {id}. Choose another id.")
        if any(assignment.id == id for assignment in self.config.assignments) and not self.earlier:
            raise UsageError(f"{self.root / CONFIG_FILE} already has an assignment {id!r}.")
        if self.root.is_relative_to(solution):
            raise UsageError(
                f"Students would get all of {solution}, so keep the course outside it: use --course."
            )

    def write(self, entry: dict[str, Any], files: dict[str, bytes], *, is_unfinished: bool) -> None:
        config = self.config_with(entry)
        ours = self.earlier["files"] if self.earlier else {}
        files = dict(files)
        for name, content in list(files.items()):
            path = self.folder / name
            if (
                path.exists()
                and path.read_bytes() != content
                and digest([path.read_bytes()]) != ours.get(name)
            ):
                if name != "handout.md":
                    raise UsageError(f"{path} exists, and would be lost. Move it, or choose another id.")
                del files[name]
        for name, content in files.items():
            write_whole(self.folder / name, content)
        write_whole(self.root / CONFIG_FILE, config)
        if not self.course and not (self.root / ".gitignore").exists():
            write_whole(self.root / ".gitignore", fill("course-gitignore"))
        (self.folder / _UNFINISHED).unlink(missing_ok=True)
        if is_unfinished:
            digests = {name: digest([content]) for name, content in files.items()}
            write_whole(self.folder / _UNFINISHED, json.dumps({"entry": entry, "files": digests}))

    def config_with(self, entry: dict[str, Any]) -> str:
        if not self.course:
            return fill("assignments.yaml", seed=hidden_seed_line(), item=as_item(entry)).decode()
        text = (self.root / CONFIG_FILE).read_bytes().decode()
        is_listed = any(assignment.id == self.id for assignment in self.config.assignments)
        return with_entry(
            text, entry, replacing=self.earlier["entry"] if self.earlier and is_listed else None
        )
