"""Storing the bank for a new state of the course, with the old cases where they still hold.

`store` runs this module in a process of its own.
"""

import contextlib
import gc
import os
import sys
import tempfile
from pathlib import Path

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from msgspec import msgpack

from grader.course.bank.bank_file import Damaged, History, read_bank, read_history, write_bank
from grader.course.bank.builder import build_bank
from grader.course.bank.fingerprints import recipe
from grader.course.bank.format import Bank
from grader.course.bank.legacy import legacy_path, refuse_placeholders
from grader.course.bank.shelf import Shelf
from grader.course.bank.store import NEWS
from grader.course.code import CourseCode
from grader.course.config import CourseConfig
from grader.course.location import Course
from grader.errors import UsageError

_MAX_JOBS = 4  # for one assignment; the others are drawn meanwhile


def store_bank(code: CourseCode, path: Path, jobs: int = 1) -> str | None:
    """Returns what the instructor should know."""
    id = code.assignment.id
    history = History(recipe=recipe(code), hypothesis=hypothesis.__version__)
    files = sorted(path.parent.glob(f"{id}-*.bank"), key=lambda file: -file.stat().st_mtime_ns)
    earlier: dict[Path, History] = {}
    for file in files:
        with contextlib.suppress(Damaged):
            earlier[file] = read_history(file)
    for file, theirs in earlier.items():
        if theirs.recipe == history.recipe:
            write_bank(path, build_bank(code, kept=read_bank(file)), theirs)
            return None
    old = legacy_path(code.course, code.assignment) if len(earlier) < len(files) else None
    if old in files and all(theirs.origin != old.name for theirs in earlier.values()):
        write_bank(path, build_bank(code, kept=_legacy(old)), History(recipe=history.recipe, origin=old.name))
        return (
            f"The cases for {id} were drawn by an earlier version of the grader, and are kept. They may lack "
            f"each check's simplest case and its bounds. To draw again, delete {path.parent / id}-*.bank."
        )
    shelf = Shelf(earlier)
    bank = build_bank(code, shelf=shelf, jobs=jobs)
    history.recipes = shelf.recipes
    write_bank(path, bank, history)
    if not earlier:
        return f"The cases for {id} were drawn again, and are not those that were stored." if files else None
    file, theirs = next(iter(earlier.items()))
    return _changes(id, read_bank(file), bank, theirs)


def _legacy(path: Path) -> Bank:
    try:
        bank = read_bank(path, must_be_sealed=False)
    except Damaged as error:
        raise UsageError(f"{path} is damaged: {error}. Restore it, or delete it to draw again.") from None
    refuse_placeholders(bank, path)
    return bank


def _changes(id: str, old: Bank, new: Bank, theirs: History) -> str | None:
    before, after = old.check_digests(), new.check_digests()
    changed = dict.fromkeys(
        task for (task, check), digest in after.items() if before.get((task, check)) != digest
    )
    if not changed:
        return None
    news = f"In {id}, the cases or the answers of {', '.join(changed)} have changed."
    if theirs.hypothesis != hypothesis.__version__:
        drawer = (
            f"Hypothesis {theirs.hypothesis}" if theirs.hypothesis else "an earlier version of the grader"
        )
        news += f" The old ones were drawn by {drawer}, which gives other cases for the same seed."
    return news


def _main() -> None:
    root, config, id, path = msgpack.decode(sys.stdin.buffer.read(), type=tuple[str, CourseConfig, str, str])
    (assignment,) = [assignment for assignment in config.assignments if assignment.id == id]
    course = Course(Path(root), config, [assignment], Path(path).parent)
    gc.set_threshold(100_000)  # Hypothesis makes so many objects that collecting took a sixth of the time
    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            jobs = min(os.cpu_count() or 1, _MAX_JOBS)
            news, status = store_bank(CourseCode(course, assignment), Path(path), jobs), 0
        except UsageError as error:
            news, status = str(error), error.exit_status
    if news:
        print(NEWS + news, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    _main()
