"""The command line. A command imports what it needs when it runs, so that `--help` stays instant."""

import os
from typing import Any

import click

from grader import __version__
from grader.cli import audit, check, demo, grade, template
from grader.errors import GraderError, UsageError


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


@click.group(cls=_Commands, commands=[audit.audit, check.check, demo.demo, grade.grade, template.template])
@click.version_option(__version__, prog_name="ml-grader")
def main() -> None:
    """Grade programming assignments against a reference solution."""
    # Our arrays are small, and a process that has threads cannot fork safely.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
