"""The copy of this package that a release holds, and what it needs installed. Never the built-in course."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import grader
from grader.course.location import Course
from grader.course.packages import distributions

_PACKAGE = Path(grader.__file__).parent
# An import, or a module's name in quotes, by which a process is started.
_IMPORT = re.compile(r'from (grader[\w.]*) import (\([^)]*\)|.*)|(?:import |")(grader\.[\w.]+)')
_KIT_STARTS = (
    "grader.__main__",
    "grader.commands.check",
    "grader.kit.check.live",
    "grader.kit.check.pytest_items",
    "grader.kit.check.pytest_plugin",
)
_GRADESCOPE_STARTS = ("grader.kit.release.autograder", "grader.sandbox.canary")
# These are imported inside functions, which run only when a bank is drawn...
_NOT_ON_GRADESCOPE = {"grader.course.bank.upkeep"}
# ...or only where there is a solution...
_NOT_IN_A_KIT = _NOT_ON_GRADESCOPE | {
    "grader.authoring.inputs",
    "grader.course.template",
    "grader.feedback.reduction",
    "grader.grading.near_miss",
    "grader.grading.own_model",
}
# ...or only for a pytest file.
_FOR_PYTEST_FILES = {"grader.pytests.ways", "grader.pytests.inside", "grader.feedback.pytest_evidence"}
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


def kit_harness(course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    templates = [path for path in (_PACKAGE / "report/templates").rglob("*.*") if path.stem != "class"]
    has_tests = any(re.search(r"/course/.*/test_[^/]+\.py$", name) for name in course_files)
    left_out = _NOT_IN_A_KIT if has_tests else _NOT_IN_A_KIT | _FOR_PYTEST_FILES
    return _contents(_modules(_KIT_STARTS, course_files, left_out) + templates)


def gradescope_harness(course_files: Mapping[str, bytes]) -> dict[str, bytes]:
    return _contents(_modules(_GRADESCOPE_STARTS, course_files, _NOT_ON_GRADESCOPE))


def _modules(starts: Iterable[str], course_files: Mapping[str, bytes], left_out: set[str]) -> list[Path]:
    """The files of these modules, and of all of ours that they or the course's code import."""
    names = list(starts)
    for name, content in course_files.items():
        if name.endswith(".py"):
            names += _imported(content)
    found: dict[str, Path] = {}
    for name in names:  # which grows
        stem = _PACKAGE.parent.joinpath(*name.split("."))
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if name not in found and path.is_file():
            found[name] = path
            names += [name.rpartition(".")[0] or name, *_imported(path.read_bytes(), left_out)]
    return list(found.values())


def _imported(source: bytes, left_out: Collection[str] = ()) -> Iterator[str]:
    """Each name that may be one of our modules. What a file imports at its top level is never left out."""
    text = source.decode(errors="replace")
    for found in _IMPORT.finditer(text):
        module = found[1] or found[3]
        is_at_top = found[1] and text[found.start() - 1 : found.start()] in ("", "\n")
        if is_at_top or module not in left_out:
            yield module
            yield from (f"{module}.{member}" for member in re.findall(r"\w+", found[2] or ""))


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
