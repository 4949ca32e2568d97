"""The copy of this package that a release holds, and what it needs installed. Never the built-in course."""

from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import grader
from grader.course.location import Course
from grader.course.packages import distributions

_PACKAGE = Path(grader.__file__).parent
# What grades one submission. The modules at the top of `grader` come too.
_GRADING = (
    "authoring",
    "course",
    "data",
    "feedback",
    "grading",
    "intake",
    "loader",
    "mending",
    "pipeline",
    "pytests",
    "report",
    "sandbox",
    "source",
    "variants",
)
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


def harness_files(command: str) -> dict[str, bytes]:
    """With one command's package."""
    paths = [
        *_PACKAGE.glob("*.py"),
        *(_PACKAGE / "commands" / name for name in ("__init__.py", "options.py", f"{command}.py")),
        _PACKAGE / "kit" / "__init__.py",
    ]
    for folder in (*_GRADING, f"kit/{command}"):
        paths += [path for path in (_PACKAGE / folder).rglob("*.*") if "__pycache__" not in path.parts]
    return {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(paths)}


def allowed_imports(course: Course) -> list[str]:
    """Of the assignments that are released, and of no other."""
    return sorted({name for a in course.assignments for name in course.config.rules(a).allowed_imports})


def kit_requirements(course: Course) -> list[str]:
    """Students' systems differ, so pip chooses the versions, and what each package needs in its turn."""
    allowed = allowed_imports(course)
    names = {*KIT_PACKAGES.values()}
    if set(allowed) - {"numpy"}:
        providers = metadata.packages_distributions()
        names |= {"tzdata", *(each for name in allowed for each in providers.get(name, [name]))}
    declared = [Requirement(line) for line in metadata.requires("ml-grader") or []]
    oldest = {canonicalize_name(each.name): each.specifier for each in declared if not each.marker}
    return sorted({f"{name}{oldest.get(name, '')}" for name in map(canonicalize_name, names)})


def exact_requirements(course: Course) -> list[str]:
    """For Linux: the versions that are installed here, where the cases were drawn."""
    names = {*KIT_PACKAGES.values(), *_CONFINING, *distributions(allowed_imports(course))}
    return list(_pinned(sorted(names)))


def _pinned(names: list[str]) -> Iterable[str]:
    declared = {each.name: each.specifier for each in map(Requirement, metadata.requires("ml-grader") or [])}
    for name in names:
        try:
            yield f"{name}=={metadata.version(name)}"
        except metadata.PackageNotFoundError:  # the instructor's system is not Linux
            yield f"{name}{declared.get(name, '')}"
