"""A Moodle term of 3,000 students and 12 assignments: what a run costs when little or nothing has changed.

Run it with `python -m benchmarks.large_term FOLDER [STUDENTS]`. The term is built in that folder the first
time, which takes some minutes, and is used again after that. Delete it when the grader has changed.
"""

import contextlib
import dataclasses
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.doubling_course import TASKS, course_files, source
from benchmarks.timing import GRADER, report, write_files
from grader.course.location import open_course
from grader.lms.feedback_zip import zipped
from grader.term.gradebook import result_key
from grader.term.inputs import RunInputs
from grader.term.records import Records
from grader.term.term import Term

WEEKS = [f"week{number}" for number in range(1, 13)]
_SLIPS = [None] * 9 + [*TASKS]  # two programs in five are wrong
_POLICY = "time_zone: UTC\nlate: {percent_per_day: 10, slip_days: 2}\n"
_WORKSHEET = "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission),"
_WORKSHEET += "Last modified (grade)\n"


def _download(stem: Path, week: str, programs: dict[int, str], size: int, late: Iterable[int] = ()) -> None:
    """A zip and its worksheet. Moodle numbers the students anew for each assignment."""
    first_id, late = 100_000 * (WEEKS.index(week) + 1), set(late)
    files = [
        (f"Student N{n}_{first_id + n}_assignsubmission_file/{week}.py", text.encode())
        for n, text in programs.items()
    ]
    rows = [
        f"Participant {first_id + n},Student N{n},s{n}@example.edu,,30.00,"
        f"2027-03-0{5 if n in late else 1} 10:00,-\n"
        for n in range(size)
    ]
    stem.with_suffix(".zip").write_bytes(zipped(files))
    stem.with_suffix(".csv").write_text(_WORKSHEET + "".join(rows))


def _build(folder: Path, size: int) -> None:
    """Programs that differ only in a last comment share a result, so few have to be run."""
    files = course_files(weeks=WEEKS)
    config = files["assignments.yaml"].replace("assignments:", f"{_POLICY}assignments:")
    files["assignments.yaml"] = config.replace(", tasks:", ", due: 2027-03-01, tasks:")
    files |= {f"sample/{slip}/{week}.py": source(slip) for slip in _SLIPS for week in WEEKS}
    write_files(folder, files)
    _run(folder, "sample", "--out", "sample-out")
    course, chance = open_course(folder), random.Random(1)
    with (
        contextlib.closing(Term.open(folder / "sample-out")) as sample,
        Term.held(folder / "out", course) as term,
    ):
        originals = {(h.assignment, h.owner): result_key(h) for h in sample.records.hand_ins.all().values()}
        for week in course.assignments:
            slips = [chance.choice(_SLIPS) for _ in range(size)]
            programs = {n: f"{source(slip)}# {n}\n" for n, slip in enumerate(slips)}
            _download(folder / week.id, week.id, programs, size)
            RunInputs(
                course=dataclasses.replace(course, assignments=[week]),
                are_named=True,
                paths=[folder / f"{week.id}.zip"],
                roster=folder / f"{week.id}.csv",
            ).add_to(term)
            with term.records.transaction():
                for hand_in in term.records.hand_ins.all().values():
                    if hand_in.assignment == week.id:
                        slip = slips[int(hand_in.people[0].ids["moodle"]) % 100_000]
                        _copy_result(
                            sample.records, originals[week.id, str(slip)], term.records, result_key(hand_in)
                        )


def _copy_result(source: Records, key: str, target: Records, new_key: str) -> None:
    result, stored = source.results.get(key), source.stored_results.get(key)
    assert result and stored
    target.results.put(new_key, result)
    target.stored_results.put(new_key, stored)


def _run(folder: Path, *arguments: str) -> tuple[float, float]:
    """The CPU seconds of `grader grade` with all its processes, and the megabytes of the largest."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [GRADER, "grade", *arguments]
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _two_late_hand_ins(folder: Path, size: int) -> tuple[float, float]:
    students = random.sample(range(size), 2)
    programs = {n: f"{source('a')}# {n} at {time.time()}\n" for n in students}
    _download(folder / "late", WEEKS[-1], programs, size, late=students)
    return _run(folder, "late.zip", "--roster", "late.csv", "--assignment", WEEKS[-1], "--out", "out")


def measure(folder: Path, size: int = 3000, times: int = 3) -> None:
    if not (folder / "out").exists():
        _build(folder, size)
    _run(folder, "--out", "out")  # writes every report the first time
    runs: dict[str, Callable[[], tuple[float, float]]] = {
        "a run that changes nothing": lambda: _run(folder, "--out", "out"),
        "two late hand-ins": lambda: _two_late_hand_ins(folder, size),
    }
    for what, run in runs.items():
        seconds, megabytes = map(statistics.median, zip(*(run() for _ in range(times)), strict=True))
        report(f"{what}, {size} students", f"{seconds:.1f} s of CPU, {megabytes:.0f} MB")


if __name__ == "__main__":
    measure(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:]))
