import importlib.util
import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks import (
    class_page,
    commands,
    earlier_release,
    hostile_class,
    notebook_class,
    one_function,
    plain_pytest,
    regrade,
    whole_course,
)
from benchmarks.timing import CORES

_EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("parts", nargs=-1)
@click.option("--students", default=100, show_default=True, help="The size of a class.")
@click.option("--seed", default=1, show_default=True, help="Chooses the class.")
@click.option("--sample", default=20, show_default=True, help="How many students slower tools are timed on.")
@click.option("--turns", default=3, show_default=True, help="How many runs a median is taken of.")
@click.option("--scale-on", metavar="ASSIGNMENT", help="Run `scale` on one assignment, to save time.")
@click.option("--held-out", type=_EXISTING, help="Make classes from these solutions.")
@click.option("--earlier", type=_EXISTING, help="The `grader` of an earlier release, to compare with.")
@click.option("--otter", type=_EXISTING, help="An `otter` with pandas, scikit-learn and ipykernel beside it.")
def main(
    parts: tuple[str, ...],
    students: int,
    seed: int,
    sample: int,
    turns: int,
    scale_on: str | None,
    held_out: Path | None,
    earlier: Path | None,
    otter: Path | None,
) -> None:
    """Print the figures of docs/measurements.md, or those of some PARTS. Run it on an idle machine."""
    known: dict[str, Callable[[Path], None]] = {
        "course": lambda folder: whole_course.measure(folder, students, seed, sample, held_out, turns),
        "regrade": lambda folder: regrade.measure(folder, students, seed, held_out),
        "timeouts": whole_course.measure_timeouts,
        "function": lambda folder: one_function.measure(folder, 500, 5 * sample),
        "pytest": lambda folder: plain_pytest.measure(folder, students, sample),
        "gradients": lambda folder: plain_pytest.measure_gradient_check(folder, students, sample),
        "commands": commands.measure,
        "page": class_page.measure,
        "hostile": lambda folder: hostile_class.measure(folder, 1000, seed),
        "scale": lambda folder: whole_course.measure_scale(folder, seed, scale_on),
    }
    if earlier:
        known["earlier-course"] = lambda folder: earlier_release.measure_course(
            folder, earlier, students, seed, held_out, turns
        )
        known["earlier-function"] = lambda folder: earlier_release.measure_one_function(
            folder, earlier, turns
        )
        known["earlier-first"] = lambda folder: earlier_release.measure_first_grade(folder, earlier, turns)
        known["earlier-audit"] = lambda folder: earlier_release.measure_audit(folder, earlier, turns)
    if importlib.util.find_spec("torch"):
        known["pytorch"] = lambda folder: plain_pytest.measure_pytorch(folder, students, sample)
    if otter:
        known["notebook"] = lambda folder: notebook_class.measure(folder, otter, students, sample, turns)
    if unknown := set(parts) - known.keys():
        raise click.UsageError(
            f"No part is called {min(unknown)!r}. With these options there are: {', '.join(known)}."
        )
    print(f"On {CORES} cores:\n\n| What | Measured | Target |\n| --- | --- | --- |")
    for part in parts or known:
        with tempfile.TemporaryDirectory() as folder:
            known[part](Path(folder))


if __name__ == "__main__":
    main()
