"""Running and timing commands."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from grader.cores import available_cores

CORES = available_cores()
GRADER = str(Path(sys.executable).with_name("grader"))
Item = TypeVar("Item")


class Timed(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process


def timed(
    *command: object, cwd: Path | None = None, env: Mapping[str, str] | None = None, ok: int = 0
) -> Timed:
    """`ok` is the highest exit status that counts as having worked."""
    start = time.perf_counter()
    # An installed package has its bytecode, as NumPy does.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""} | dict(env or {})
    process = subprocess.Popen(list(map(str, command)), cwd=cwd, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if not 0 <= process.returncode <= ok:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Timed(time.perf_counter() - start, usage.ru_maxrss / 1024)


def by_turns(runs: Sequence[Callable[[], Timed]], times: int) -> list[float]:
    """The median seconds of each. They take turns, since a machine's speed drifts."""
    rounds = [[run().seconds for run in runs] for _ in range(times)]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def against_numpy(run: Callable[[], Timed], times: int = 15) -> str:
    run()
    ours, numpy = by_turns([run, lambda: timed(sys.executable, "-c", "import numpy")], times)
    return f"{ours / numpy:.1f}x ({ours:.2f} s)"


def seconds_each(run: Callable[[Item], object], items: Iterable[Item]) -> float:
    """Wall time an item, with every core busy. A core that idles while the last one ends is not counted."""

    def seconds(item: Item) -> float:
        start = time.perf_counter()
        run(item)
        return time.perf_counter() - start

    with ThreadPoolExecutor(CORES) as pool:
        return statistics.mean(pool.map(seconds, items)) / CORES


def write_files(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def report(what: str, figure: str, target: str = "") -> None:
    print(f"| {what} | {figure} | {target} |", flush=True)
