"""The third week of a term of 1,000 students: how long the marking page keeps a marker waiting.

Run it with `python -m benchmarks.marking`. It needs Playwright and a `chromium` on PATH.
"""

import json
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.doubling_course import TASKS, WEEKS, course_files, source
from benchmarks.timing import GRADER, report, timed, write_files
from grader.marking.app import MarkingApp
from grader.marking.server import serving

_ESSAY = "A deep tree **overfits**, as the variance $p(1-p)/n$ of a leaf grows while $n$ shrinks.\n\n" * 5
_CAUGHT_UP = "async () => { await lastAction; await save(); await new Promise(requestAnimationFrame); }"


def _grade(folder: Path, size: int) -> Path:
    """All but the last 100 answers have a mark that uses one item of a rubric."""
    chance, files = random.Random(1), course_files("{id: why, points: 5, manual: true}")
    rows = ["student,assignment,task,points,rubric"]
    for week in WEEKS:
        for n in range(size):
            cells = [
                {"cell_type": "code", "source": source(chance.choice([None, *TASKS]))},
                {"cell_type": "markdown", "source": f"<!-- answer: why -->\n{_ESSAY}{n}"},
            ]
            files[f"class/s{n:04}/{week}.ipynb"] = json.dumps({"cells": cells})
            rows.append(f"s{n:04},{week},why,4,Vague (-1)")
    files["marks.csv"] = "\n".join(rows[:-100])
    files["roster.csv"] = "name,username\n" + "".join(f"Student {n:04},s{n:04}\n" for n in range(size))
    write_files(folder, files)
    timed(GRADER, "grade", "class", "--roster", "roster.csv", "--out", "out", cwd=folder)
    timed(GRADER, "mark", "out", "--import", "marks.csv", cwd=folder)
    return folder / "out"


def measure(out: Path) -> None:
    from playwright.sync_api import sync_playwright

    def time_it(name: str, action: Callable[[], object], times: int = 1) -> None:
        waits, work = [], []
        for _ in range(times):
            start, used = time.perf_counter(), time.process_time()
            action()
            page.evaluate(_CAUGHT_UP)
            waits.append(1000 * (time.perf_counter() - start))
            work.append(1000 * (time.process_time() - used))
        report(
            name,
            f"{statistics.median(waits):.0f} ms, of which the server works {statistics.median(work):.0f}",
        )

    def press(*keys: str) -> Callable[[], object]:
        return lambda: list(map(page.keyboard.press, keys))

    def until_published() -> None:
        while app.publisher.is_behind:
            time.sleep(0.05)

    app = MarkingApp(out)
    with serving(app, 0) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        until_published()
        time_it("open the page", lambda: page.goto(f"{address}?token={app.guard.token}"))
        time_it("tick an item, until it is saved", press("1"), 9)
        time_it("show the next answer", press("j"), 9)
        time_it("mark, and show the next to mark", press("1", "Enter"), 9)
        time_it("update the folder, with the pause of 2 s", until_published)
        time_it("the first tick after that", press("1"))
        page.click("#items button")
        page.fill("#item-points", "2")
        time_it(f"change an item: {page.inner_text('#item-save').lower()}", press("Enter"))
        time.sleep(2.5)
        time_it("tick an item while their reports are written", press("1"), 9)
        until_published()
        page.select_option("#queues", "alike:three")
        page.wait_for_selector(".members")
        time_it(f"mark {page.inner_text('#work h2')}", press("f"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        measure(_grade(Path(temporary), 1000))
