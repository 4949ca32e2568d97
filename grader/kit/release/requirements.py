"""The packages that a release needs installed."""

from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.course.location import Course
from grader.course.packages import distributions, providers

# By the name that is imported, with the name that is installed.
KIT_PACKAGES = {
    "click": "click",
    "hypothesis": "hypothesis",
    "jinja2": "jinja2",
    "msgspec": "msgspec",
    "nbformat": "nbformat",
    "numpy": "numpy",
    "packaging": "packaging",
    "pytest": "pytest",
    "yaml": "pyyaml",
}
_CONFINING = ("landlockpy", "pyseccomp", "tzdata")


def allowed_imports(course: Course) -> list[str]:
    """Of the assignments that are released, and of no other."""
    return sorted({name for a in course.assignments for name in course.config.rules(a).allowed_imports})


def kit_requirements(course: Course) -> list[str]:
    """Students' systems differ, so pip chooses the versions within our bounds, and what those need."""
    allowed = allowed_imports(course)
    names = {*KIT_PACKAGES.values()}
    others = set(allowed) - {"numpy"}
    if others:
        names.add("tzdata")
        for name in others:
            names.update(providers([name]) or [name])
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
