from pathlib import Path

import click

from grader.commands import options


@click.command()
@click.option(
    "--out", type=options.FOLDER, default="grader-demo", show_default=True, help="The output folder."
)
@options.assignment
def demo(out: Path, only: tuple[str, ...]) -> None:
    """Grade an invented class through a term of the built-in course."""
    from grader.term.demo.weeks import run_demo

    run_demo(out, only, options.announce)
