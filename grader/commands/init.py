from pathlib import Path

import click

from grader.commands import options


@click.command()
@click.argument("folder", metavar="DIR", type=options.FOLDER)
def init(folder: Path) -> None:
    """Make a new course to edit, from the built-in one."""
    from grader.kit.release.new_course import write_course

    write_course(folder)
    click.echo(
        f"Wrote a course with its own hidden seed to {folder}. Keep it private.\n"
        "Its three solutions are as public as ml-grader itself.\n"
        "Next, in that folder: edit assignments.yaml, run `grader audit`, then `grader release --out DIR`."
    )
