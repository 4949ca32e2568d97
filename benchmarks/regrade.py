"""What a regrade costs after a small edit to the course."""

from pathlib import Path

from benchmarks.timing import GRADER, report, timed
from benchmarks.whole_course import grade, make_class

EDITS = {
    "rewording a hint and a rule": [
        ("mistakes/entropy.py", "Your values are in nats", "Your entropies are in nats"),
        ("checks/entropy.py", "The entropy of two or more classes.", "All classes count."),
    ],
    "editing one check": [("checks/entropy.py", '"0001"', '"00001"')],
}


def measure(folder: Path, size: int, seed: int, held_out: Path | None) -> None:
    course, download = folder / "course", make_class(folder / "class", size, seed, 0.6, held_out)
    timed(GRADER, "init", course)
    grade(make_class(folder / "first", 1, seed, 0, held_out), course=course)  # which draws the banks
    full = grade(download, course=course, out=folder / "out").seconds
    for (what, edits), target in zip(EDITS.items(), ("under 10%", ""), strict=True):
        for name, old, new in edits:
            path = course / "reference/decision_tree" / name
            text = path.read_text(encoding="utf-8")
            if old not in text:
                raise ValueError(f"{path} no longer holds {old!r}")
            path.write_text(text.replace(old, new, 1), encoding="utf-8")
        again = grade(download, course=course, out=folder / "out").seconds
        report(
            f"a regrade of {size} after {what}", f"{again / full:.0%} ({again:.1f} s of {full:.1f} s)", target
        )
