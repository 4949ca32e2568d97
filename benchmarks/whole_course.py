"""The built-in course on a class of distinct submissions in mixed styles."""

import itertools
import json
import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.floor import seconds_in_calls
from benchmarks.timing import CORES, GRADER, Timed, by_turns, report, seconds_each, timed, write_files
from grader.course.bank.private_seed import privately_seeded
from grader.course.bank.store import open_banks
from grader.course.location import builtin_root, open_course
from grader.source.text import with_body
from grader.term.demo.example_class import example_work, is_mistaken

COURSE = open_course(builtin_root())


def make_class(
    folder: Path, size: int, seed: int, mistaken_share: float, held_out: Path | None = None
) -> Path:
    source = partial(held_out_work, held_out) if held_out else partial(example_work, COURSE)
    for number, work in enumerate(source(size, seed, mistaken_share)):
        write_files(folder / f"s{number:04}", work)
    return folder


def held_out_work(folder: Path, size: int, seed: int, mistaken_share: float) -> Iterator[dict[str, str]]:
    """From a folder laid out for `benchmarks.held_out`, with no mistake made twice while any is left."""
    chance = random.Random(seed)
    right = [sorted(assignment.glob("*.py")) for assignment in sorted(folder.glob("right/*"))]
    wrong = sorted(folder.glob("wrong/*/*.py"))
    mistakes = itertools.cycle(chance.sample(wrong, len(wrong)))
    for number in range(size):
        paths = [chance.choice(styles) for styles in right]
        if is_mistaken(number, mistaken_share):
            paths.append(next(mistakes))
        yield {
            f"{path.parent.name}.py": f"{path.read_text(encoding='utf-8')}\n# {number}\n" for path in paths
        }


def grade(download: Path, *options: object, course: Path = COURSE.root, out: Path | None = None) -> Timed:
    out = out or Path(tempfile.mkdtemp(dir=download.parent))
    return timed(GRADER, "grade", download, "--out", out, "--course", course, *options)


def measure(folder: Path, size: int, seed: int, sample: int, held_out: Path | None, turns: int) -> None:
    grade(make_class(folder / "first", 1, seed, 0, held_out))  # which draws the banks
    banks = open_banks(privately_seeded(COURSE))
    mixed = make_class(folder / "mixed", size, seed, 0.6, held_out)
    (ours,) = by_turns([partial(grade, mixed)], turns)
    students = sorted(mixed.iterdir())
    report(f"a class of {size}, 60% with a mistake", f"{ours:.1f} s")

    counts: Counter[str] = Counter()
    for id, bank in banks.items():
        for name, task in bank.tasks.items():
            for check in task.checks:
                counts[f"{id}/{name}/{check.name}"] += len(check.cases)
    suite = [sys.executable, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider", "-p", "no:xdist"]
    suite.append(str(Path(__file__).with_name("baseline_suite.py")))

    def under_pytest(environment: dict[str, str], student: Path) -> None:
        timed(*suite, cwd=folder, env=environment | {"SUBMISSION": str(student)}, ok=1)

    baselines = {"as many cases as ours": {"CASE_COUNTS": json.dumps(counts)}, "its default of 100": {}}
    for name, environment in baselines.items():
        theirs = seconds_each(partial(under_pytest, environment), students[:sample]) * size
        figure = f"{theirs / ours:.1f}x ({theirs:.0f} s, from {min(sample, size)} students)"
        report(f"throughput against pytest, where Hypothesis draws {name}", figure, "15x or more")

    correct = make_class(folder / "correct", size, seed, 0, held_out)

    def bare_calls() -> Timed:
        with ProcessPoolExecutor(CORES) as pool:
            return Timed(sum(pool.map(partial(seconds_in_calls, banks), correct.iterdir())) / CORES, 0)

    right, floor = by_turns([partial(grade, correct), bare_calls], turns)
    figure = f"{right / floor:.2f}x ({right:.1f} s against {floor:.1f} s)"
    report("a correct class, against its bare calls", figure, "at most 1.4x")


def measure_timeouts(folder: Path) -> None:
    assignment = COURSE.assignments[1]
    solution, only = COURSE.solution(assignment), ("--assignment", assignment.id)
    download = write_files(folder / "right", {f"s/{assignment.task_files[0]}": solution})
    grade(download, *only)  # which may draw the bank
    right = grade(download, *only).seconds
    for task in (assignment.tasks[0], assignment.tasks[-1]):
        endless = {f"s/{assignment.task_files[0]}": with_body(solution, task.target, "while True: pass")}
        seconds = grade(write_files(folder / task.id, endless), *only).seconds
        report(f"added by an endless loop in `{task.id}`", f"{seconds - right:.1f} s")


def measure_scale(folder: Path, seed: int, assignment: str | None) -> None:
    only = ("--assignment", assignment) if assignment else ()
    scope = f" (`{assignment}`)" if assignment else ""
    small = grade(make_class(folder / "200", 200, seed, 0.6), *only)
    download = make_class(folder / "2000", 2000, seed, 0.6)
    large = grade(download, *only)
    figure = f"{large.seconds / small.seconds:.1f}x ({large.seconds:.0f} s), {large.peak_mb:.0f} MB"
    report(f"2,000 students against 200{scope}", figure, "at most 11x, 300 MB")

    for student in sorted(download.iterdir())[1000:]:
        shutil.rmtree(student)
    full = grade(download, *only, out=folder / "rerun").seconds
    write_files(download / "s0001", next(example_work(COURSE, 1, seed + 1, 1)))
    again = grade(download, *only, out=folder / "rerun").seconds
    report(f"rerun of 1,000 with one changed{scope}", f"{again / full:.1%} ({again:.1f} s)", "under 3%")
