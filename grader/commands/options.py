"""Options that several commands share."""

from pathlib import Path
from typing import Any

import click


class _Folder(click.Path):
    """One that exists, or that can be made."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        for parent in Path(value).parents:
            if parent.is_file():
                self.fail(f"{parent} is a file, so no folder can be made in it.", param, ctx)
        return super().convert(value, param, ctx)


FOLDER = _Folder(file_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)

course = click.option(
    "--course",
    "course_path",
    type=EXISTING,
    help="The course's folder. By default, the current one or one above it.",
)
assignment = click.option(
    "--assignment", "only", multiple=True, metavar="ID", help="Only this assignment. May be repeated."
)
unconfined = click.option(
    "--unconfined", is_flag=True, help="Run submissions with your own rights. Only for code that you trust."
)
reveal = click.option("--reveal", is_flag=True, help="Show hidden checks in full in what students see.")
jobs = click.option("--jobs", type=click.IntRange(1), help="Worker processes. By default, one for each core.")


def announce(text: str) -> None:
    click.echo(text, err=True)
