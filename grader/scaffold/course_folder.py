"""Where a new assignment goes, and writing it there without losing anything."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any

import yaml

from grader.course.config import CourseConfig
from grader.course.location import CONFIG_FILE, find_config, open_instructors_course
from grader.errors import UsageError
from grader.files import digest, write_whole
from grader.kit.release.new_course import hidden_seed_line
from grader.kit.release.text_files import fill
from grader.scaffold.solution import is_library, is_module_name

# An assignment's folder has modules of these names.
_RESERVED = {"checks", "examples", "laws", "probes", "strategies", "mistakes", "figures", "alternatives"}
_RESERVED |= {"shared", "model", "solution"}
# While a task waits for an example call, this notes what was written, so that a second run may replace it.
_UNFINISHED = ".unfinished.json"


class CourseFolder:
    def __init__(self, id: str, solution: Path, course_path: Path | None) -> None:
        """Raises UsageError unless an assignment of this id can be added."""
        self.course = open_instructors_course(course_path) if find_config(course_path) else None
        self.config = self.course.config if self.course else CourseConfig(assignments=[], seed=1)
        self.root = self.course.root if self.course else (course_path or Path.cwd()).resolve()
        self.id, self.folder = id, self.root / "reference" / id
        self.is_listed = any(assignment.id == id for assignment in self.config.assignments)
        note = self.folder / _UNFINISHED
        self.earlier = json.loads(note.read_bytes()) if note.is_file() else None
        if "." in id or not is_module_name(id):
            raise UsageError(
                f"The id names the student's module, so it is one word such as hw_1, not {id!r}."
            )
        if id in _RESERVED or is_library(id, solution.parent):
            raise UsageError(f"There is already a module called {id}. Choose another id.")
        if self.is_listed and not self.earlier:
            raise UsageError(f"{self.root / CONFIG_FILE} already has an assignment {id!r}.")
        if self.root.is_relative_to(solution):
            raise UsageError(
                f"Students would get all of {solution}, so keep the course outside it: use --course."
            )

    def write(self, entry: dict[str, Any], files: dict[str, bytes], *, is_unfinished: bool) -> None:
        config = self.config_with(entry)
        edited = [name for name, content in files.items() if self.would_lose(name, content)]
        for name in edited:
            if name != "handout.md":  # the author's own stays
                raise UsageError(
                    f"{self.folder / name} exists, and would be lost. Move it, or choose another id."
                )
        files = {name: content for name, content in files.items() if name not in edited}
        for name, content in files.items():
            write_whole(self.folder / name, content)
        write_whole(self.root / CONFIG_FILE, config)
        if not self.course and not (self.root / ".gitignore").exists():
            write_whole(self.root / ".gitignore", fill("course-gitignore"))
        (self.folder / _UNFINISHED).unlink(missing_ok=True)
        if is_unfinished:
            digests = {name: digest([content]) for name, content in files.items()}
            write_whole(self.folder / _UNFINISHED, json.dumps({"entry": entry, "files": digests}))

    def would_lose(self, name: str, content: bytes) -> bool:
        """Whether a file is there that is neither this, nor as an earlier run left it."""
        path = self.folder / name
        if not path.exists() or path.read_bytes() == content:
            return False
        return not self.earlier or digest([path.read_bytes()]) != self.earlier["files"].get(name)

    def config_with(self, entry: dict[str, Any]) -> str:
        if not self.course:
            return fill("assignments.yaml", seed=hidden_seed_line(), item=as_item(entry)).decode()
        text = (self.root / CONFIG_FILE).read_bytes().decode()
        replacing = self.earlier["entry"] if self.earlier and self.is_listed else None
        return with_entry(text, entry, replacing)


def as_item(entry: dict[str, Any]) -> str:
    lines = [f"{key}: {_flow(value)}" for key, value in entry.items() if key != "tasks"]
    lines += ["tasks:", *(f"  - {_flow(task)}" for task in entry["tasks"])]
    return "- " + "\n  ".join(lines) + "\n"


def with_entry(text: str, entry: dict[str, Any], replacing: dict[str, Any] | None = None) -> str:
    """After the last assignment, or in place of an entry that we wrote. `text` is a valid configuration.

    It is edited as text, so that its comments and layout stay.
    """
    root = yaml.compose(text)
    assert root
    assignments = next(value for key, value in root.value if key.value == "assignments")
    indent = assignments.start_mark.column

    def written(entry: dict[str, Any]) -> str:
        if assignments.flow_style:
            return _flow(entry)
        line_end = "\r\n" if "\r\n" in text else "\n"
        return textwrap.indent(as_item(entry), " " * indent).replace("\n", line_end)

    if replacing:
        if written(replacing) in text:
            return text.replace(written(replacing), written(entry), 1)
        raise UsageError(
            f"You have edited the entry of {entry['id']} in assignments.yaml, and that would be lost. "
            "Delete the entry first, or write the missing checks in checks.py."
        )
    if assignments.flow_style:
        end = assignments.value[-1].end_mark.index
        return f"{text[:end]}, {written(entry)}{text[end:]}"
    # A block's own end lies beyond the comments that follow it, which belong to the next key.
    text = text.removesuffix("\n") + "\n"
    lines = text[: assignments.end_mark.index].splitlines(keepends=True)
    while re.match(rf"\s*$| {{0,{indent}}}#", lines[-1]):
        lines.pop()
    before = "".join(lines)
    if not before.endswith("\n"):
        before = text[: text.index("\n", len(before)) + 1]
    return before + written(entry) + text[len(before) :]


def _flow(value: Any) -> str:
    """On one line. It is dumped in a list, since YAML ends a lone text with a line of its own."""
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=10**6, allow_unicode=True)
    return text.removeprefix("[").removesuffix("]\n")
