"""A term of 1,000 students: how long the class page takes in a browser, and a mark to reach the folder.

Run it with `python -m benchmarks.class_page`. It needs Playwright and a `chromium` on PATH.
"""

import contextlib
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.doubling_course import TASKS, WEEKS, course_files, source
from benchmarks.timing import GRADER, report, timed, write_files
from grader.term.schema import Decision
from grader.term.term import Term

_ACTIONS = {
    "sort by the total": "document.querySelectorAll('th button')[2].click()",
    "sort by a task": "choose('task', 1 + turn)",
    "filter by section": "choose('section', turn % 2)",
    "search": "search.value = turn % 2 ? '' : 7; search.dispatchEvent(new Event('input', {bubbles: true}))",
}
# Until the browser has laid the page out again.
_TIMER = """(turn) => {
    const choose = (id, at) => {
        const control = document.getElementById(id);
        control.selectedIndex = at;
        control.dispatchEvent(new Event("input", {bubbles: true}));
    };
    const start = performance.now();
    ACTION;
    document.body.offsetHeight;
    return performance.now() - start;
}"""


def _grade(folder: Path, size: int) -> Path:
    chance, files = random.Random(1), course_files()
    for week in WEEKS:
        files |= {f"class/s{n:04}/{week}.py": source(chance.choice([None, *TASKS])) for n in range(size)}
    files["roster.csv"] = "name,username,section\n"
    files["roster.csv"] += "".join(f"Student {n},s{n:04},{'ABCD'[n % 4]}\n" for n in range(size))
    write_files(folder, files)
    timed(GRADER, "grade", "class", "--roster", "roster.csv", "--out", "out", cwd=folder)
    return folder / "out"


def measure(folder: Path, size: int = 1000) -> None:
    from playwright.sync_api import sync_playwright

    out = _grade(folder, size)
    with contextlib.closing(Term.open(out)) as term:
        student = term.student("s0000")
        start = time.process_time()
        term.decide([(student, Decision(who=[], assignment="one", task="a", kind="mark", points=1))])
        stored = time.process_time()
        term.publish(quick=True)
        report(f"storing a mark, {size} students", f"{1000 * (stored - start):.0f} ms of CPU")
        report("bringing the folder up to date after it", f"{time.process_time() - stored:.2f} s of CPU")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((out / "index.html").as_uri())
        loaded = page.evaluate("performance.getEntriesByType('navigation')[0].domComplete")
        report("class page: load", f"{loaded:.0f} ms ({(out / 'index.html').stat().st_size / 1e6:.1f} MB)")
        for name, action in _ACTIONS.items():
            times = [page.evaluate(_TIMER.replace("ACTION", action), turn) for turn in range(5)]
            report(f"class page: {name}", f"{statistics.median(times):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        measure(Path(temporary))
