"""The commands that somebody waits for."""

import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import GRADER, median_seconds, report, timed
from benchmarks.whole_course import COURSE


def measure(folder: Path) -> None:
    numpy = median_seconds(partial(timed, sys.executable, "-c", "import numpy"))
    seconds = median_seconds(partial(timed, GRADER, "--help"))
    report(
        "`grader --help` against importing NumPy", f"{seconds / numpy:.2f}x ({seconds:.3f} s)", "at most 1x"
    )

    course, kit = folder / "course", folder / "kit"
    timed(GRADER, "init", course)
    first = timed(GRADER, "check", course / "student_template", "--out", folder / "first", cwd=course, ok=1)
    report("the first run of a course, which draws its banks", f"{first.seconds:.0f} s")
    report("`grader release`", f"{timed(GRADER, 'release', '--out', kit, cwd=course).seconds:.0f} s")

    harness = {"PYTHONPATH": str(kit / ".harness")}
    for assignment in COURSE.assignments:
        shutil.copy(COURSE.folder(assignment) / assignment.module_file, kit)
        seconds = median_seconds(
            partial(timed, GRADER, "check", "--assignment", assignment.id, cwd=kit, env=harness)
        )
        figure = f"{seconds / numpy:.1f}x ({seconds:.2f} s)"
        report(
            f"`grader check` of `{assignment.id}` in the kit, against importing NumPy", figure, "at most 5x"
        )
    report(
        "`pytest` in the kit",
        f"{timed(sys.executable, '-m', 'pytest', '-q', cwd=kit, env=harness).seconds:.1f} s",
    )
    report("`grader audit --quick`", f"{timed(GRADER, 'audit', '--quick', cwd=course, ok=1).seconds:.0f} s")
