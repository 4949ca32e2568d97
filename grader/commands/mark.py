from pathlib import Path

import click

from grader.errors import UsageError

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
    from grader.marking.exchange import exchange_sheets

    if task and not sheet_out:
        raise UsageError("--task goes with --export. On the page, choose the task from the list at the top.")
    if sheet_in or sheet_out:
        conflicts = exchange_sheets(folder, sheet_in, sheet_out, task, hide_names=hide_names)
        raise click.exceptions.Exit(1 if conflicts else 0)
    from grader.marking.server import serve

    serve(folder, port, hide_names=hide_names, open_browser=not no_browser)
