"""A large class in which every fifth submission has an accident or a trick. Each is harmless if it works."""

import contextlib
import json
import resource
import shutil
import subprocess
import time
from pathlib import Path

from benchmarks.timing import GRADER, report, seconds_each, timed, write_files
from benchmarks.whole_course import COURSE
from grader.course.location import open_course
from grader.source.text import with_body
from grader.term.demo.example_class import example_work

_SERVER = "import gc; server = next(o for o in gc.get_objects() if type(o).__name__ == 'Server')\n"
MISCHIEF = [
    "return (",
    "while True: pass",
    "f = lambda: f()\nf()",
    "return [bytearray(10**8) for _ in range(20)]",
    "import ctypes; ctypes.string_at(0)",
    "import posix; posix._exit(0)",
    "input()",
    "import sys; print('x' * 10**6); sys.stdout.close()",
    "import numpy; numpy.seterr(all='raise'); numpy.log = numpy.exp",
    "return type('Same', (), {'__eq__': lambda *a: True})()",
    "cycle = []; cycle.append(cycle); return cycle",
    "return list(range(90_000))",
    "raise ValueError('<script>alert(1)</script>\\x1b[2J')",
    "import sklearn.tree; sklearn.tree.export_text",
    f"return open({str(COURSE.root / 'assignments.yaml')!r}).read()",
    "import os, posix; os.fork() or posix._exit(0)",
    "import os; os.kill(os.getppid(), 0)",
    "import socket; socket.socket().close()",
    "for n in range(60): open(str(n), 'wb').write(bytes(10**6))",
    _SERVER + "server.outgoing.write(b'\\xff' * 9)",
]


def measure(folder: Path, size: int, seed: int) -> None:
    assignment = COURSE.assignments[-1]
    file, only = assignment.task_files[0], ("--course", COURSE.root, "--assignment", assignment.id)
    ordinary: dict[str, list[str]] = {}  # students, by their code without its closing comment
    for number, work in enumerate(example_work(open_course(COURSE.root, [assignment.id]), size, seed, 0.6)):
        if number % 5:
            ordinary.setdefault(work[file].rpartition("#")[0], []).append(f"s{number:04}")
        else:
            task = assignment.tasks[number // 100 % len(assignment.tasks)]
            body = MISCHIEF[number // 5 % len(MISCHIEF)]
            work[file] = with_body(COURSE.solution(assignment), task.target, body)
        write_files(folder / "class" / f"s{number:04}", work)

    command = [GRADER, "grade", folder / "class", "--out", folder / "out", *only]
    samples, start = [], time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            samples.append(_largest_worker_mb(run.pid))
            time.sleep(1)
    graded = len(list(folder.glob("out/results/*.json")))
    seconds = time.perf_counter() - start
    report(
        f"a class of {size}, a fifth hostile", f"{graded} graded in {seconds:.0f} s, exit {run.returncode}"
    )
    peaks = [max(samples[at * len(samples) // 4 : (at + 1) * len(samples) // 4]) for at in range(4)]
    report(
        "a worker's memory in each quarter of that run",
        ", ".join(f"{mb:.0f}" for mb in peaks) + " MB",
        "flat",
    )

    equal: list[bool] = []

    def compare_with_alone(students: list[str]) -> None:
        first, apart = students[0], folder / "alone" / students[0]
        shutil.copytree(folder / "class" / first, apart / "class" / first)
        timed(GRADER, "grade", apart / "class", "--out", apart / "out", *only)
        alone = _graded(apart / "out", first)
        equal.extend(_graded(folder / "out", student) == alone for student in students)

    seconds_each(compare_with_alone, ordinary.values())
    report("ordinary results equal to that of the same code alone", f"{sum(equal)} of {len(equal)}", "all")


def _graded(out: Path, student: str) -> object:
    return json.loads((out / f"results/{student}.json").read_bytes())["assignments"]


def _largest_worker_mb(parent: int) -> float:
    largest = 0.0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields = stat.read_text().rpartition(")")[2].split()
            if int(fields[1]) == parent:
                largest = max(largest, int(fields[21]) * resource.getpagesize() / 2**20)
    return largest
