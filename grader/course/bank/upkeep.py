"""Storing the bank for a new state of the course, with the old cases where they still hold.

`store` runs this module in a process of its own.
"""

import contextlib
import gc
import sys
import tempfile
from pathlib import Path

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from msgspec import msgpack

from grader.course.bank.bank_file import Damaged, History, read_bank, read_history, write_bank
from grader.course.bank.builder import Kept, build_bank
from grader.course.bank.format import Bank
from grader.course.bank.from_tests import inside_news
from grader.course.bank.migrations import bank_of_earlier_release
from grader.course.bank.store import NEWS
from grader.course.code import CourseCode
from grader.course.config import CourseConfig
from grader.course.freshness import noting_opened, sources_of
from grader.course.known_mistakes import known_in
from grader.course.location import Course
from grader.errors import UsageError
from grader.files import digest


def store_bank(code: CourseCode, path: Path) -> list[str]:
    """Returns what the instructor should know."""
    course, assignment = code.course, code.assignment
    files = sorted(path.parent.glob(f"{assignment.id}-*.bank"), key=lambda file: -file.stat().st_mtime_ns)
    earlier: dict[Path, History] = {}
    for file in files:
        with contextlib.suppress(Damaged):
            earlier[file] = read_history(file)
    with noting_opened(course, assignment) as opened:
        kept, history, news = _to_keep(code, earlier, files)
        bank = build_bank(code, kept, news.append)
        with contextlib.suppress(UsageError):  # grading reports what is wrong with these
            _ = known_in(code), code.pictures  # for what they import
    history.sources = sources_of(course, assignment, _rules(code), {*opened, *history.sources.opened})
    bank.digest = digest([bank.digest, history.sources.key])
    if files and not kept:
        news += _changes(assignment.id, bank, earlier)
    if not (kept and kept.bank.digest == bank.digest):
        news += inside_news(assignment.id, bank)
    write_bank(path, bank, history)
    return news


def _rules(code: CourseCode) -> set[str]:
    return {check.rule for checks in code.checks.values() for check in checks.values()}


def _to_keep(
    code: CourseCode, earlier: dict[Path, History], files: list[Path]
) -> tuple[Kept | None, History, list[str]]:
    """The stored cases that still hold, if any do, with the history of the new bank and any news."""
    course, assignment = code.course, code.assignment
    for names in dict.fromkeys(tuple(history.sources.opened) for history in earlier.values()):
        now = sources_of(course, assignment, _rules(code), names)
        for file, history in earlier.items():
            if history.sources.key == now.key:
                return (
                    Kept(read_bank(file), with_answers=history.sources.packages == now.packages),
                    history,
                    [],
                )
    is_first_here = not any(history.sources.key for history in earlier.values())
    old = bank_of_earlier_release(course, assignment, files) if is_first_here else None
    if old:
        drawer = earlier[old.path].hypothesis if old.path in earlier else ""
        return Kept(old.bank, with_answers=True), History(hypothesis=drawer), [old.news]
    return None, History(hypothesis=hypothesis.__version__), []


def _changes(id: str, new: Bank, earlier: dict[Path, History]) -> list[str]:
    if not earlier:
        return [f"The cases for {id} were drawn again, and are not those that were stored."]
    file, history = next(iter(earlier.items()))
    before = read_bank(file).tasks
    changed = [
        name
        for name, task in new.tasks.items()
        if name not in before or before[name].cases_digest() != task.cases_digest()
    ]
    if not changed:
        return []
    news = f"In {id}, the cases or the answers of {', '.join(changed)} have changed."
    if history.hypothesis != hypothesis.__version__:
        drawer = (
            f"Hypothesis {history.hypothesis}" if history.hypothesis else "an earlier version of the grader"
        )
        news += f" The old ones were drawn by {drawer}, which gives other cases for the same seed."
    return [news]


def _main() -> None:
    root, config, id, path = msgpack.decode(sys.stdin.buffer.read(), type=tuple[str, CourseConfig, str, str])
    (assignment,) = [assignment for assignment in config.assignments if assignment.id == id]
    course = Course(Path(root), config, [assignment], Path(path).parent)
    gc.set_threshold(100_000)  # Hypothesis makes so many objects that collecting took a sixth of the time
    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            news, status = store_bank(CourseCode(course, assignment), Path(path)), 0
        except UsageError as error:
            news, status = [str(error)], error.exit_status
    for line in news:
        print(NEWS + line, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    _main()
