import sys
from pathlib import Path

import click

from grader.commands import options


@click.command()
@options.course
@options.assignment
@click.option("--quick", is_flag=True, help="Try only a sample of the alternatives, mistakes and variants.")
@click.option("--thorough", is_flag=True, help="Grade every mistake in full, and try and list every variant.")
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=1,
    help="Also try solutions and mistakes on fresh banks, to this many in all.",
)
@click.option(
    "--only",
    "parts",
    multiple=True,
    type=click.Choice(["solutions", "mistakes", "mutants"]),
    help="Only this part. May be repeated.",
)
@options.jobs
@options.unconfined
def audit(
    course_path: Path | None,
    only: tuple[str, ...],
    quick: bool,
    thorough: bool,
    seeds: int,
    parts: tuple[str, ...],
    jobs: int | None,
    unconfined: bool,
) -> None:
    """Try the checks on right and wrong programs, and print the mark scheme."""
    from grader.audit.plan import PARTS, Audit
    from grader.audit.verdict import verdict
    from grader.cores import available_cores
    from grader.course.launcher import settings_for
    from grader.course.location import open_instructors_course

    if quick and thorough:
        raise click.UsageError("Choose --quick or --thorough, not both.")
    course = open_instructors_course(course_path, only)
    settings = settings_for(course, confine=not unconfined)
    audit = Audit(
        course, settings, jobs or available_cores(), parts or PARTS, quick, thorough, options.announce
    )
    findings = audit.run(seeds)
    click.echo(verdict(audit))
    sys.exit(bool(findings.problems))
