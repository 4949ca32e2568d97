"""The copy of this package that a release holds, and what it needs installed. Never the built-in course.

A release holds the modules that its starting points import, directly or not. An import that only some
courses reach stands in the function that needs it, and its line ends in a comment such as
`# only with pandas`. It is not followed for a release that lacks that.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import grader
from grader.course.location import Course
from grader.course.packages import distributions, importable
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
_NOT_YET_MARKED = re.compile(r"^ .*# not in a kit", re.MULTILINE)
_ONLY_FOR_TYPES = re.compile(r"^if TYPE_CHECKING:.*\n(?: .*\n|\n)+", re.MULTILINE)
_QUOTED_MODULE = re.compile(r'"(grader\.[\w.]+)"')  # by which a process is started
# By the name that is imported, with the name that is installed.
KIT_PACKAGES = {
    "click": "click",
    "hypothesis": "hypothesis",
    "jinja2": "jinja2",
    "msgspec": "msgspec",
    "nbformat": "nbformat",
    "numpy": "numpy",
    "packaging": "packaging",
    "pygments": "pygments",
    "pytest": "pytest",
    "yaml": "pyyaml",
}
_CONFINING = ("landlockpy", "pyseccomp", "tzdata")


def kit_harness(course: Course, course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    templates = [path for path in (_PACKAGE / "report/templates").rglob("*.*") if path.stem != "class"]
    return _contents(_modules(_KIT_STARTS, course_files, _lacking_in_kit(course, course_files)) + templates)


def gradescope_harness(course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    return _contents(_modules(_GRADESCOPE_STARTS, course_files, lacking={"drawing"}))


def _lacking_in_kit(course: Course, course_files: Mapping[str, bytes]) -> set[str]:
    lacking = {"solutions", "confinement", "drawing", "pictures"}
    if any(re.search(r"/course/.*/test_[^/]+\.py$", name) for name in course_files):
        return lacking  # a test can do anything, with any package
    lacking.add("pytest files")
    tasks = [task for assignment in course.assignments for task in assignment.tasks]
    if not any(task.in_place or task.may_change for task in tasks):
        lacking.add("changed arguments")
    packages = set(importable(allowed_imports(course)))
    for text in _python_of(course_files):
        packages |= libraries_in(text)
    return lacking | ({"pandas", "torch", "matplotlib"} - packages)


def _modules(
    starts: Iterable[str], course_files: Mapping[str, bytes], lacking: Collection[str]
) -> list[Path]:
    """The files of these modules, and of all of ours that they or the course's code import."""
    ours = ModuleFolder(_PACKAGE, "grader")

    def imported_by(file: Path) -> list[Path]:
        text = _ONLY_FOR_TYPES.sub("", file.read_text(encoding="utf-8"))
        text = _ONLY_WITH.sub(lambda line: "" if line[1] in lacking else line[0], text)
        text = _NOT_YET_MARKED.sub(lambda line: "" if "solutions" in lacking else line[0], text)
        text = text.replace('"grader.course.bank.upkeep"', "")
        if "pytest files" in lacking:
            text = re.sub(r"(?m)^ .*(pytests.ways|pytests.inside|pytest_evidence).*", "", text)
        return ours.files_of([*imports_in(text), *_QUOTED_MODULE.findall(text)])

    names = [*starts, *(name for text in _python_of(course_files) for name in imports_in(text))]
    return reachable(ours.files_of(names), imported_by)


def _python_of(files: Mapping[str, bytes]) -> list[str]:
    return [decode(content) for name, content in files.items() if name.endswith(".py")]


def _contents(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(paths)}


def allowed_imports(course: Course) -> list[str]:
    """Of the assignments that are released, and of no other."""
    return sorted({name for a in course.assignments for name in course.config.rules(a).allowed_imports})


def kit_requirements(course: Course) -> list[str]:
    """Students' systems differ, so pip chooses the versions within our bounds, and what those need."""
    allowed = allowed_imports(course)
    names = {*KIT_PACKAGES.values()}
    if set(allowed) - {"numpy"}:
        providers = metadata.packages_distributions()
        names |= {"tzdata", *(each for name in allowed for each in providers.get(name, [name]))}
    bounds = _bounds()
    return sorted({f"{name}{bounds.get(name, '')}" for name in map(canonicalize_name, names)})


def _bounds() -> dict[str, str]:
    """The versions of each package that ml-grader works with."""
    declared = map(Requirement, metadata.requires("ml-grader") or [])
    return {canonicalize_name(each.name): str(each.specifier) for each in declared}


def exact_requirements(course: Course) -> list[str]:
    """For Linux: the versions that are installed here, where the cases were drawn."""
    names = {*KIT_PACKAGES.values(), *_CONFINING, *distributions(allowed_imports(course))}
    return list(_pinned(sorted(names)))


def _pinned(names: list[str]) -> Iterable[str]:
    for name in names:
        try:
            yield f"{name}=={metadata.version(name)}"
        except metadata.PackageNotFoundError:  # the instructor's system is not Linux
            yield f"{name}{_bounds().get(name, '')}"
