import tempfile
from pathlib import Path

import click

from benchmarks import commands, hostile_class, one_function, whole_course
from benchmarks.timing import CORES

PARTS = ("course", "timeouts", "function", "commands", "scale", "hostile")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--students", default=100, show_default=True, help="The size of the class for `course`.")
@click.option("--seed", default=1, show_default=True, help="Chooses the class.")
@click.option(
    "--sample", default=20, show_default=True, help="How many students the slower tools are timed on."
)
@click.option("--scale-on", metavar="ASSIGNMENT", help="Run `scale` on one assignment, to save time.")
@click.option(
    "--held-out",
    type=click.Path(exists=True, path_type=Path),
    help="Make the class for `course` from these solutions.",
)
def main(
    parts: tuple[str, ...], students: int, seed: int, sample: int, scale_on: str | None, held_out: Path | None
) -> None:
    """Print the figures of docs/performance.md. Run it on an idle machine."""
    print(f"On {CORES} cores:\n\n| What | Measured | Target |\n| --- | --- | --- |")
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            match part:
                case "course":
                    whole_course.measure(folder, students, seed, sample, held_out)
                case "timeouts":
                    whole_course.measure_timeouts(folder)
                case "function":
                    one_function.measure(folder, 500, 5 * sample)
                case "commands":
                    commands.measure(folder)
                case "hostile":
                    hostile_class.measure(folder, 1000, seed)
                case "scale":
                    whole_course.measure_scale(folder, seed, scale_on)


if __name__ == "__main__":
    main()
