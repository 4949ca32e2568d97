"""The commands that somebody waits for."""

import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import GRADER, against_numpy, report, timed
from benchmarks.whole_course import COURSE


def measure(folder: Path) -> None:
    report(
        "`grader --help` against importing NumPy",
        against_numpy(partial(timed, GRADER, "--help")),
        "at most 1x",
    )

    course, kit = folder / "course", folder / "kit"
    timed(GRADER, "init", course)
    first = timed(GRADER, "check", course / "student_template", "--out", folder / "first", cwd=course, ok=1)
    report("the first run of a course, which draws its banks", f"{first.seconds:.0f} s")
    report("`grader release`", f"{timed(GRADER, 'release', '--out', kit, cwd=course).seconds:.0f} s")

    harness = {"PYTHONPATH": str(kit / ".harness")}
    for assignment in COURSE.assignments:
        shutil.copy(COURSE.folder(assignment) / assignment.task_files[0], kit)
        figure = against_numpy(
            partial(timed, GRADER, "check", "--assignment", assignment.id, cwd=kit, env=harness)
        )
        report(
            f"`grader check` of `{assignment.id}` in the kit, against importing NumPy", figure, "at most 5x"
        )
    report(
        "`pytest` in the kit",
        f"{timed(sys.executable, '-m', 'pytest', '-q', cwd=kit, env=harness).seconds:.1f} s",
    )
    report("`grader audit --quick`", f"{timed(GRADER, 'audit', '--quick', cwd=course, ok=1).seconds:.0f} s")
