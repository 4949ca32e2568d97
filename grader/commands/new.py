from pathlib import Path

import click


@click.command()
@click.argument("id", metavar="ID")
@click.option(
    "--from",
    "solution",
    type=click.Path(exists=True, path_type=Path),
    required=True,
    help="Your solution: a .py file, a notebook, a folder, or a master notebook of otter or nbgrader.",
)
@click.option(
    "--course",
    "course_path",
    type=click.Path(path_type=Path),
    help="The course's folder, which may be new. By default, the current one or one above it.",
)
def new(id: str, solution: Path, course_path: Path | None) -> None:
    """Add an assignment, with tasks from its solution and checks from its example calls.

    Where there is no course, one is started. The solution is run, with your own rights.
    """
    from grader.scaffold.assignment import add_assignment

    add_assignment(id, solution.resolve(), course_path, click.echo)
