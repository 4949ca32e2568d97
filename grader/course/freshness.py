"""One key for all in a course that an assignment's bank and results depend on.

It covers the assignment's settings, its files, the shared files of reference/, and whatever else its checks
open. Wording is left out of it and kept beside it, so that new words can be put in with no code run.
"""

import ast
import contextlib
import hashlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
from msgspec import Struct, json

from grader.course.config import AssignmentConfig
from grader.course.data_files import data_files
from grader.course.location import Course
from grader.course.packages import homes_of, versions_for
from grader.files import digest, write_whole

NEVER_RUN = ("handout.md", "__pycache__")
_NO_FILES = ("/proc", "/sys", "/dev")  # what is read there changes by itself
_LARGE = 2**20  # bytes


class Sources(Struct, kw_only=True):
    """What a bank was made from."""

    key: str = ""
    texts: dict[str, list[str]] = {}  # the docstrings, rules and hints of each file, in order
    opened: dict[str, str] = {}  # a digest of each other file that the checks read, by its path from the root
    packages: dict[str, str] = {}


def sources_of(
    course: Course, assignment: AssignmentConfig, rules: Collection[str], opened: Iterable[str]
) -> Sources:
    sources = Sources(opened=opened_digests(course, opened), packages=package_versions(course, assignment))
    parts: list[str | bytes] = [_settings(course, assignment), json.encode(sources.opened)]
    for path in own_files(course, assignment):
        name = path.relative_to(course.reference).as_posix()
        code, sources.texts[name] = _code_and_texts(course, path, rules)
        parts += [name, code]
    sources.key = digest(parts)
    return sources


def exact_state(course: Course, assignment: AssignmentConfig) -> str:
    """Of its settings and own files, wording included. It is quick to take, so a bank is stored under it."""
    return digest([_settings(course, assignment), files_digest(course, own_files(course, assignment))])


def still_hold(sources: Sources, course: Course, assignment: AssignmentConfig) -> bool:
    """Whether all is unchanged that `exact_state` does not cover."""
    has_same_files = sources.opened == opened_digests(course, sources.opened)
    # Another system, such as Gradescope's, may install more packages for the same imports.
    return has_same_files and sources.packages.items() <= package_versions(course, assignment).items()


def _settings(course: Course, assignment: AssignmentConfig) -> bytes:
    """All in assignments.yaml that the cases depend on."""
    config = course.config
    tasks = [
        (t.id, t.target, t.module, t.needs, t.hidden, t.public, t.in_place, t.may_change)
        for t in assignment.tasks
        if not t.manual
    ]
    seeds = (config.seed, config.hidden_seed)
    settings: list[object] = [seeds, config.cases_per_task, assignment.given, assignment.files, tasks]
    if "torch" in config.rules(assignment).allowed_imports:
        settings.append("torch")  # which widens the default tolerance of the stored answers
    return json.encode(settings)


def package_versions(course: Course, assignment: AssignmentConfig) -> dict[str, str]:
    """Of the packages that its code may import, and of all that those need."""
    allowed = sorted(set(course.config.rules(assignment).allowed_imports) - {"numpy"})
    versions = {"numpy": np.__version__}
    if allowed:  # the metadata takes long to read, and NumPy needs nothing
        versions |= versions_for(allowed)
    for name in allowed:
        spec = importlib.util.find_spec(name)
        assert spec
        for place in map(Path, spec.submodule_search_locations or [spec.origin or ""]):
            # One that is only on the path can change and keep its version.
            if place.is_absolute() and not _is_installed(place) and place.parent not in homes_of(name):
                files = walk(place, NEVER_RUN) if place.is_dir() else [place]
                versions[name] = digest(file.read_bytes() for file in files)
    return dict(sorted(versions.items()))


def _is_installed(path: Path) -> bool:
    is_in_a_site = bool({"site-packages", "dist-packages"}.intersection(path.parts))
    return is_in_a_site or path.is_relative_to(sysconfig.get_path("stdlib"))


def walk(folder: Path, skipped: Iterable[str], skipped_at_top: Iterable[str] = ()) -> Iterator[Path]:
    below = set(skipped)
    names = below.union(skipped_at_top)
    for here, folders, files in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name not in names and not name.startswith("."))
        yield from (Path(here, name) for name in sorted(files) if name not in names and name[0] != ".")
        names = below


def own_files(course: Course, assignment: AssignmentConfig) -> list[Path]:
    """Its own folder, and all in reference/ that is no assignment's."""
    others = {other.id for other in course.config.assignments} - {assignment.id}
    found = walk(course.reference, NEVER_RUN, skipped_at_top=others)
    return list(dict.fromkeys([*found, *listed_data(course, assignment)]))


def listed_data(course: Course, assignment: AssignmentConfig) -> list[Path]:
    paths = data_files(course, assignment).values()
    return [file for path in paths for file in [path, *sorted(path.rglob("*"))] if file.is_file()]


def files_digest(course: Course, paths: Iterable[Path]) -> str:
    named = ((path.relative_to(course.reference).as_posix(), _content(course, path)) for path in paths)
    return digest(part for pair in named for part in pair)


def opened_digests(course: Course, names: Iterable[str]) -> dict[str, str]:
    digests = {}
    for name in sorted(names):
        path = course.root / name
        if path.is_dir():
            digests[name] = digest(sorted({child.name for child in path.iterdir()}.difference(NEVER_RUN)))
        else:
            digests[name] = digest([_content(course, path)]) if path.is_file() else "missing"
    return digests


def _content(course: Course, path: Path) -> bytes:
    """What stands for a file in a digest. A large one is read again only after it was written to."""
    status = path.stat()
    if status.st_size < _LARGE:
        return path.read_bytes().replace(b"\r\n", b"\n")
    note = course.bank_folder / "files" / digest([str(path)])
    state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}".encode()
    with contextlib.suppress(OSError):
        known, _, noted = note.read_bytes().partition(b" ")
        if noted == state:
            return known
    with path.open("rb") as file:
        known = hashlib.file_digest(file, "sha256").hexdigest().encode()
    with contextlib.suppress(OSError):  # it only saves time
        write_whole(note, known + b" " + state)
    return known


def _code_and_texts(course: Course, path: Path, rules: Collection[str]) -> tuple[str | bytes, list[str]]:
    """A Python file less its comments, texts and weights. Any other file counts as it is."""
    try:
        tree = ast.parse(path.read_bytes()) if path.suffix == ".py" else None
    except (SyntaxError, ValueError):  # importing it will say what is wrong
        tree = None
    if tree is None:
        return _content(course, path), []
    remover = _WordingRemover(rules)
    return ast.unparse(remover.visit(tree)), [" ".join(text.split()) for text in remover.texts]


class _WordingRemover(ast.NodeTransformer):
    def __init__(self, rules: Collection[str]) -> None:
        self.rules = rules
        self.texts: list[str] = []

    def take_text(self, node: ast.expr) -> None:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.texts.append(node.value)
            node.value = ""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        if isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            self.take_text(node.value)
            return None
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if node.value in self.rules:
            self.take_text(node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = ast.unparse(node.func) if isinstance(node.func, ast.Name) else ""
        if name == "Mistake":
            by_keyword = [each.value for each in node.keywords if each.arg == "explanation"]
            for hint in node.args[2:3] + by_keyword:
                self.take_text(hint)
        if name == "law" or getattr(node.func, "attr", "") in ("check", "judge", "threshold"):
            node.keywords = [each for each in node.keywords if each.arg not in ("weight", "points", "weak")]
        return self.generic_visit(node)


@contextlib.contextmanager
def noting_opened(course: Course, assignment: AssignmentConfig) -> Iterator[set[str]]:
    """Collects the files and folders that the course's code reads or imports, besides `own_files`."""
    opened: set[str] = set()
    paths: set[Path] = set()
    is_noting = True

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if is_noting and event in ("open", "os.listdir", "os.scandir"):
            place = arguments[0]
            is_written = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            is_read = isinstance(place, str | os.PathLike) and not is_written
            if is_read and _is_authors(sys._getframe(1), course):
                paths.add(Path(os.path.abspath(place)))  # noqa: PTH100, as a link is to be followed each time

    sys.addaudithook(note)
    try:
        yield opened
    finally:
        is_noting = False  # a hook cannot be removed
    paths.update(Path(vars(module).get("__file__") or "") for module in _modules_of(course))
    for path in paths.difference(own_files(course, assignment)):
        if path.is_relative_to(course.root):
            opened.add(path.relative_to(course.root).as_posix())
        elif path.exists() and not _is_installed(path) and not any(map(path.is_relative_to, _NO_FILES)):
            opened.add(str(path))


def _is_authors(frame: FrameType | None, course: Course) -> bool:
    """Whether the course's code asked for this, and not by way of an import or of the grader's own code."""
    while frame:
        file = frame.f_code.co_filename
        if file.startswith(str(course.reference)):
            return True
        if file.startswith(("<frozen importlib", str(Path(__file__).parents[1]))):
            return False
        frame = frame.f_back
    return False


def _modules_of(course: Course) -> Iterator[Any]:
    """The imported modules that are in the course's folder, but for those of Python and of the grader."""
    for name, module in list(sys.modules.items()):
        path = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        is_own = name.partition(".")[0] in ("grader", "__main__")
        if path.is_relative_to(course.root) and not is_own and not _is_installed(path):
            yield module
