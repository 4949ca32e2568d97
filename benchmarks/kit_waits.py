"""How long a student waits for verdicts, against importing NumPy: `python -m benchmarks.kit_waits`."""

import ast
import contextlib
import io
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from grader.commands.check.live import LiveChecks
from grader.commands.release.kit import write_kit
from grader.course.location import builtin_root, open_course


def median_seconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def edited(source: str, function: str) -> str:
    """With a new, harmless line in that function."""
    found = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef) and n.name == function)
    last, lines = next(found).body[-1], source.split("\n")
    lines.insert(last.lineno - 1, f"{' ' * last.col_offset}_ = {time.time_ns()}")
    return "\n".join(lines)


def main(assignment_id: str = "decision_tree") -> None:
    course = open_course(builtin_root(), [assignment_id])
    (assignment,) = course.assignments
    solution = course.solution(assignment)
    numpy = median_seconds(partial(subprocess.run, [sys.executable, "-c", "import numpy"], check=True))
    print(f"import numpy: {numpy:.3f} s\n{'task':<24}{'after a save':>14}{'in a cell':>12}")
    with tempfile.TemporaryDirectory() as folder:
        kit, scope = Path(folder), dict[str, Any](__name__="__main__")
        write_kit(course, kit)
        (kit / assignment.module_file).write_text(solution, encoding="utf-8")
        exec(solution, scope)
        with contextlib.redirect_stdout(io.StringIO()):
            live = LiveChecks(kit, assignment.id, scope)
        command = [sys.executable, "-m", "grader", "check", "--watch"]
        with subprocess.Popen(command, cwd=kit, stdout=subprocess.PIPE, text=True) as watcher:

            def save(function: str) -> None:
                (kit / assignment.module_file).write_text(edited(solution, function), encoding="utf-8")
                read_until("Score")

            def read_until(words: str) -> None:
                assert watcher.stdout
                next(line for line in watcher.stdout if words in line)

            try:
                read_until("Watching")
                for task in assignment.tasks:
                    waits = []
                    for _ in range(3):
                        start = time.perf_counter()
                        save(task.function)
                        waits.append(time.perf_counter() - start)
                        read_until("Watching")
                    with contextlib.redirect_stdout(io.StringIO()):
                        cell = median_seconds(partial(live.check, task.id))
                    print(
                        f"{task.target:<24}{statistics.median(waits) / numpy:>13.1f}x{cell / numpy:>11.1f}x"
                    )
            finally:
                watcher.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
