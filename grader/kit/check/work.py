"""Reading the student's work from a folder that also holds a kit's files and our own reports."""

import contextlib
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grader.course.data_files import given_paths
from grader.course.location import CONFIG_FILE, Course
from grader.intake.inventory import is_clutter
from grader.intake.limits import Refused
from grader.intake.tidy import read_submission, tidy
from grader.intake.tree import Folder, Node
from grader.report.text import inert
from grader.submission import Submission

KIT_FILES = (CONFIG_FILE, "README.md", "CHECKS.md", "pytest.ini", "handouts", "tests")
POLL_SECONDS = 0.01  # between glances at when the files beside the tasks were saved
QUIET_POLLS = 50  # after so many, everything is read, for a change elsewhere


@dataclass
class Work:
    course: Course
    path: Path
    ours: Collection[Path]  # resolved
    is_kit: bool = False  # the path is the folder of a kit
    looked_at: list[int] = field(default_factory=list, init=False)

    def read(self) -> Submission:
        config, path = self.course.config, self.path.resolve()
        modules = [assignment.id for assignment in config.assignments]
        try:
            if not path.is_dir():
                return read_submission(path, modules, defines=config.targets)
            nodes = _children(path, {*self.ours, *(path / name for name in self.kit_files)})
            # A kit always has hidden files, so a note about them would say nothing.
            nodes = [node for node in nodes if not (self.is_kit and is_clutter(node))]
            return tidy(path.name, nodes, modules, config.targets)
        except Refused as refusal:
            raise Refused(inert(str(refusal))) from None  # it quotes the student's file names

    @cached_property
    def kit_files(self) -> list[str]:
        """Given modules are read with the student's work, which is told if it has changed one."""
        if not self.is_kit:
            return []
        given = (name for each in self.course.config.assignments for name in given_paths(self.course, each))
        return [*KIT_FILES, *(name for name in given if not name.endswith(".py"))]

    def versions(self) -> Iterator[Submission | Refused]:
        """The work as it is, then after each change that has settled: editors save in several steps."""
        shown = previous = self.look()
        if shown is not None:
            yield shown
        while True:
            self.wait(is_settling=_mark(previous) != _mark(shown))
            present = self.look()
            if present is not None and _mark(shown) != _mark(present) == _mark(previous):
                shown = present
                yield shown
            previous = present

    def wait(self, *, is_settling: bool) -> None:
        for _ in range(1 if is_settling else QUIET_POLLS):
            time.sleep(POLL_SECONDS)
            if self.is_saved_again():
                return

    def is_saved_again(self) -> bool:
        return self.save_times() != self.looked_at

    def save_times(self) -> list[int]:
        paths = [self.path]
        if self.path.is_dir():
            homes = {
                (self.path / file).parent for each in self.course.assignments for file in each.task_files
            }
            paths = [
                path for home in sorted(homes) for kind in ("*.py", "*.ipynb") for path in home.glob(kind)
            ]
        with contextlib.suppress(FileNotFoundError):
            return [path.stat().st_mtime_ns for path in paths]
        return []

    def look(self) -> Submission | Refused | None:
        self.looked_at = self.save_times()
        with contextlib.suppress(FileNotFoundError):  # caught in the middle of a save
            try:
                return self.read()
            except Refused as refusal:
                return refusal
        return None


def _mark(version: Submission | Refused | None) -> str:
    return version.digest if isinstance(version, Submission) else str(version)


def _children(folder: Path, skipped: Collection[Path]) -> list[Node]:
    nodes: list[Node] = []
    for node in Folder(folder.name, folder).children():
        path = node.source if isinstance(node, Folder) and isinstance(node.source, Path) else None
        if (path or folder / node.name) in skipped:
            continue
        leads_to_skipped = path and any(other.is_relative_to(path) for other in skipped)
        nodes.append(Folder(node.name, _children(path, skipped)) if path and leads_to_skipped else node)
    return nodes
