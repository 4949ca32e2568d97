import sys
from pathlib import Path

import click

from grader.commands import options


@click.command()
@options.course
@options.assignment
@click.option("--quick", is_flag=True, help="Try only a sample of the alternatives, mistakes and mutants.")
@click.option("--thorough", is_flag=True, help="Grade every mistake in full, and try more pairs.")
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
    """Test whether the course's checks are sound."""
    from grader.audit.plan import PARTS, Audit
    from grader.cores import available_cores
    from grader.course.location import open_instructors_course
    from grader.sandbox.launcher import settings_for

    if quick and thorough:
        raise click.UsageError("Choose --quick or --thorough, not both.")
    course = open_instructors_course(course_path, only)
    settings = settings_for(course, confine=not unconfined)
    findings = Audit(
        course, settings, jobs or available_cores(), parts or PARTS, quick, thorough, options.announce
    ).run(seeds)
    for problem in findings.problems:
        click.echo(problem)
    if findings.weaknesses:
        click.echo("Still weak:")
    for weakness in findings.weaknesses:
        click.echo(f"  {weakness}")
    for heading, taken in sorted(findings.taken.items()):
        click.echo(f"{findings.passed[heading]:>5} of {taken:<5} {heading}")
    if findings.equivalent:
        click.echo(f"{findings.equivalent} of those mutants are declared equivalent.")
    click.echo("The checks are not sound: see above." if findings.problems else "The checks are sound.")
    sys.exit(bool(findings.problems))
