"""The copy of this package that a release holds, and what it needs installed. Never the built-in course."""

import re
from collections.abc import Collection, Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import grader
from grader.course.location import Course
from grader.course.packages import distributions

_PACKAGE = Path(grader.__file__).parent
# An import, or a module's name in quotes, by which a process is started.
_IMPORT = re.compile(r'from (grader[\w.]*) import (\([^)]*\)|.*)|"(grader\.[\w.]+)"')
_KIT_STARTS = (
    "grader.__main__",
    "grader.commands.check",
    "grader.kit.check.live",
    "grader.kit.check.pytest_items",
    "grader.kit.check.pytest_plugin",
)
# Code that a release does run names these, but reaches them only on the instructor's own machine.
_LEFT_OUT = ("grader.course.bank.upkeep",)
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


def kit_harness() -> dict[str, bytes]:
    public = [path for path in (_PACKAGE / "report/templates").rglob("*.*") if path.stem != "class"]
    return _contents(_modules([*_KIT_STARTS, "grader.authoring", "grader.data"], _LEFT_OUT) + public)


def gradescope_harness() -> dict[str, bytes]:
    """The course's own checks run there, and may import any part of what authors use."""
    authoring = [
        _name_of(path) for folder in ("authoring", "data") for path in (_PACKAGE / folder).rglob("*.py")
    ]
    return _contents(
        _modules(["grader.kit.release.autograder", "grader.sandbox.canary", *authoring], _LEFT_OUT)
    )


def _modules(starts: Iterable[str], left_out: Collection[str]) -> list[Path]:
    """The files of these modules, and of all that they import."""
    found: dict[str, Path] = {}
    names = list(starts)
    for name in names:  # which grows
        stem = _PACKAGE.parent.joinpath(*name.split("."))
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if name in found or name in left_out or not path.is_file():
            continue
        found[name] = path
        names.append(name.rpartition(".")[0] or name)
        for module, members, quoted in _IMPORT.findall(path.read_text(encoding="utf-8")):
            names += [module or quoted, *(f"{module}.{member}" for member in re.findall(r"\w+", members))]
    return list(found.values())


def _name_of(path: Path) -> str:
    return ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)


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
