import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.marking.desk import Desk

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8642, or any if that is taken.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--hide-names", is_flag=True, help="Keep names off the page, or out of the exported sheet.")
@click.option("--export", "sheet_out", type=_FILE, help="Write the marks to a new CSV file, and stop.")
@click.option("--task", metavar="ID", help="Export only this task, such as essay or trees.essay.")
@click.option("--import", "sheet_in", type=_FILE, help="Take in an assistant's CSV file, and stop.")
def mark(
    folder: Path,
    port: int | None,
    no_browser: bool,
    hide_names: bool,
    sheet_out: Path | None,
    task: str | None,
    sheet_in: Path | None,
) -> None:
    """Mark written answers, groups who failed alike and disputes in the term in DIR."""
    from grader.marking.desk import Desk
    from grader.term.term import Term

    if task and not sheet_out:
        raise UsageError("--task goes with --export. On the page, choose the task from the list at the top.")
    with contextlib.closing(Term.open(folder)) as term:
        if sheet_out and sheet_out.exists():
            raise UsageError(f"{sheet_out} exists, and may hold somebody's marks. Choose a new name.")
        conflicts = _import(Desk(term), sheet_in) if sheet_in else 0
        if sheet_out:
            from grader.files import write_whole
            from grader.marking.sheet import write_sheet

            write_whole(sheet_out, write_sheet(Desk(term), hide_names, task))
            click.echo(f"Wrote {sheet_out}.")
    if sheet_in or sheet_out:
        raise click.exceptions.Exit(1 if conflicts else 0)
    from grader.marking.server import serve

    serve(folder, port, hide_names=hide_names, open_browser=not no_browser)


def _import(desk: "Desk", path: Path) -> int:
    from grader.marking.exchange import take_in
    from grader.report.text import inert

    outcome = take_in(desk, path)
    click.echo(inert("\n".join(outcome.lines(hide_names=False))))
    desk.term.publish()
    return len(outcome.conflicts)
