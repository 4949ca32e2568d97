"""How long a student waits for verdicts, against importing NumPy: `python -m benchmarks.kit_waits`."""

import ast
import contextlib
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.timing import Timed, against_numpy
from grader.course.location import builtin_root, open_course
from grader.kit.check.live import LiveChecks
from grader.kit.release.kit import write_kit

TURNS = 7


def stopwatch(action: Callable[[], object]) -> Timed:
    start = time.perf_counter()
    action()
    return Timed(time.perf_counter() - start, 0)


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
    print(f"{'task':<24}{'after a save':>22}{'in a cell':>22}")
    with tempfile.TemporaryDirectory() as folder:
        kit, scope = Path(folder), dict[str, Any](__name__="__main__")
        write_kit(course, kit)
        (kit / assignment.task_files[0]).write_text(solution, encoding="utf-8")
        exec(solution, scope)
        with contextlib.redirect_stdout(io.StringIO()):
            live = LiveChecks(kit, assignment.id, scope)
        command = [sys.executable, "-m", "grader", "check", "--watch"]
        with subprocess.Popen(command, cwd=kit, stdout=subprocess.PIPE, text=True) as watcher:

            def save(function: str) -> Timed:
                (kit / assignment.task_files[0]).write_text(edited(solution, function), encoding="utf-8")
                wait = stopwatch(partial(read_until, "Score"))
                read_until("Watching")
                return wait

            def read_until(words: str) -> None:
                assert watcher.stdout
                next(line for line in watcher.stdout if words in line)

            try:
                read_until("Watching")
                for task in assignment.tasks:
                    saved = against_numpy(partial(save, task.function), TURNS)
                    with contextlib.redirect_stdout(io.StringIO()):
                        cell = against_numpy(partial(stopwatch, partial(live.check, task.id)), TURNS)
                    print(f"{task.target:<24}{saved:>22}{cell:>22}")
            finally:
                watcher.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
