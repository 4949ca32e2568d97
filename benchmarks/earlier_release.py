"""This version beside an earlier one, each on its own built-in course."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.one_function import COURSE as ONE_FUNCTION
from benchmarks.one_function import SOLUTION
from benchmarks.timing import GRADER, Timed, by_turns, report, timed, write_files
from benchmarks.whole_course import make_class

DRAWN = """from hypothesis import strategies as st
from grader.authoring import Task
labels = st.lists(st.integers(0, 5), min_size=1, max_size=12)
entropy = Task("entropy")
entropy.check("values", "It is in bits.", st.fixed_dictionaries({"y": labels}))
"""


def _grade(command: object, course: Path, download: Path) -> Timed:
    return timed(command, "grade", download, "--out", tempfile.mkdtemp(dir=download.parent), cwd=course)


def _compare(what: str, target: str, seconds: list[float]) -> None:
    ours, theirs = seconds
    report(what, f"{theirs / ours:.2f}x ({ours:.1f} s against {theirs:.1f} s)", target)


def _courses(folder: Path, earlier: Path) -> dict[object, Path]:
    """Released already, as before any real class."""
    courses: dict[object, Path] = {GRADER: folder / "now", earlier: folder / "then"}
    for command, course in courses.items():
        timed(command, "init", course)
        timed(command, "release", "--out", f"{course}-kit", cwd=course)
    return courses


def measure_course(
    folder: Path, earlier: Path, size: int, seed: int, held_out: Path | None, turns: int
) -> None:
    courses, download = _courses(folder, earlier), make_class(folder / "class", size, seed, 0.6, held_out)
    seconds = by_turns([partial(_grade, *pair, download) for pair in courses.items()], turns)
    _compare(f"a class of {size}, 60% wrong, against the earlier release", "1.8x", seconds)


def measure_first_grade(folder: Path, earlier: Path, turns: int) -> None:
    download = make_class(folder / "class", 1, 1, 0)

    def first_grade(command: object) -> Timed:
        course = Path(tempfile.mkdtemp(dir=folder)) / "course"
        timed(command, "init", course)
        return _grade(command, course, download)

    seconds = by_turns([partial(first_grade, command) for command in (GRADER, earlier)], turns)
    _compare("the first grade of a new course, against the earlier release", "1x", seconds)


def measure_audit(folder: Path, earlier: Path, turns: int) -> None:
    def audit(command: object, course: Path) -> Timed:
        shutil.rmtree(course / ".bank/mistakes", ignore_errors=True)  # so that no turn reuses another's work
        return timed(command, "audit", cwd=course, ok=1)

    seconds = by_turns([partial(audit, *pair) for pair in _courses(folder, earlier).items()], turns)
    _compare("`grader audit`, against the earlier release", "3x", seconds)


def measure_one_function(folder: Path, earlier: Path, turns: int, size: int = 1000) -> None:
    download = write_files(folder / "class", {f"s{n:04}/bits.py": f"{SOLUTION}# {n}\n" for n in range(size)})
    warm, runs = write_files(folder / "warm", {"s/bits.py": SOLUTION}), []
    for name, command in (("now", GRADER), ("then", earlier)):
        course = write_files(folder / name, ONE_FUNCTION | {"reference/bits/checks.py": DRAWN})
        _grade(command, course, warm)
        runs.append(partial(_grade, command, course, download))
    _compare(
        f"{size:,} right programs of one function, against the earlier release", "2x", by_turns(runs, turns)
    )
