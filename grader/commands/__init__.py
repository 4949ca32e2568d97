"""A module or package for each command. It imports what it needs when it runs, so `--help` stays instant."""

import atexit
import gc
import importlib
import importlib.util
import os
import sys
from typing import Any

import click

from grader import __version__
from grader.errors import GraderError, UsageError

# Each is defined in the module of its name. A student's kit has only `check`.
_COMMANDS = ("audit", "canvas", "check", "demo", "grade", "init", "mark", "new", "release", "template")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UsageError, GraderError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except OSError as error:
            click.echo(f"Error: {error}. Put that right and run the command again.", err=True)
            ctx.exit(GraderError.exit_status)
        except Exception:
            import traceback

            click.echo(
                f"{traceback.format_exc()}Error: this is a fault in the grader. Please report it.", err=True
            )
            ctx.exit(GraderError.exit_status)


def _commands() -> list[click.Command]:
    present = [name for name in _COMMANDS if importlib.util.find_spec(f"{__name__}.{name}")]
    return [getattr(importlib.import_module(f"{__name__}.{name}"), name) for name in present]


@click.group(cls=_Commands, commands=_commands())
@click.version_option(__version__, prog_name="ml-grader")
def main() -> None:
    """Grade programming assignments against a reference solution."""
    # Our arrays are small, and a process that has threads cannot fork safely.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def run() -> None:
    """Names of students and files are UTF-8, whatever the locale says."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(20_000)  # most of what we make is kept: modules, banks and a class's records
    atexit.register(gc.freeze)  # or Python searches all of that for garbage, just before it exits
    main()
