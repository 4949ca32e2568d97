"""The copy of this package that a release holds. It never holds the built-in course.

A release holds the modules that its starting points import, directly or not. An import that only some
courses reach stands in the function that needs it, and its line ends in a comment such as
`# only with pandas`. It is not followed for a release that lacks that.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import grader
from grader.course.location import Course
from grader.course.packages import importable
from grader.kit.release.requirements import allowed_imports
from grader.source.dependencies import reachable
from grader.source.imports import ModuleFolder, imports_in, libraries_in
from grader.source.scan import decode

_PACKAGE = Path(grader.__file__).parent
_KIT_STARTS = (
    "grader.__main__",
    "grader.commands.check",
    "grader.kit.check.live",
    "grader.kit.check.pytest_items",
)
_GRADESCOPE_STARTS = ("grader.kit.release.autograder", "grader.sandbox.canary")
_ONLY_WITH = re.compile(r"^ .*# only with ([a-z ]*[a-z]).*", re.MULTILINE)
_ONLY_FOR_TYPES = re.compile(r"^if TYPE_CHECKING:.*\n(?: .*\n|\n)+", re.MULTILINE)
_QUOTED_MODULE = re.compile(r'"(grader\.[\w.]+)"')  # by which a process is started


def kit_harness(course: Course, course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    templates = [path for path in (_PACKAGE / "report/templates").rglob("*.*") if path.stem != "class"]
    return _contents(_modules(_KIT_STARTS, course_files, _lacking_in_kit(course, course_files)) + templates)


def gradescope_harness(course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    return _contents(_modules(_GRADESCOPE_STARTS, course_files, lacking={"drawing"}))


def _lacking_in_kit(course: Course, course_files: Mapping[str, bytes]) -> set[str]:
    lacking = {"solutions", "confinement", "drawing", "pictures"}
    packages = set(importable(allowed_imports(course)))
    has_tests = any(re.search(r"/course/.*/test_[^/]+\.py$", name) for name in course_files)
    if has_tests or "pytest" in packages:
        return lacking  # a test can do anything, with any package
    for text in _python_of(course_files):
        packages |= libraries_in(text)
    return lacking | {"pytest files"} | ({"pandas", "torch"} - packages)


def _modules(
    starts: Iterable[str], course_files: Mapping[str, bytes], lacking: Collection[str]
) -> list[Path]:
    """The files of these modules, and of all of ours that they or the course's code import."""
    ours = ModuleFolder(_PACKAGE, "grader")

    def imported_by(file: Path) -> list[Path]:
        text = _ONLY_FOR_TYPES.sub("", file.read_text(encoding="utf-8"))
        text = _ONLY_WITH.sub(lambda line: "" if line[1] in lacking else line[0], text)
        return ours.files_of([*imports_in(text), *_QUOTED_MODULE.findall(text)])

    names = [*starts, *(name for text in _python_of(course_files) for name in imports_in(text))]
    return reachable(ours.files_of(names), imported_by)


def _python_of(files: Mapping[str, bytes]) -> list[str]:
    return [decode(content) for name, content in files.items() if name.endswith(".py")]


def _contents(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(paths)}
