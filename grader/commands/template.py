from pathlib import Path

import click

from grader.commands import options


@click.command()
@options.course
@options.assignment
def template(course_path: Path | None, only: tuple[str, ...]) -> None:
    """Write student_template/ from the solutions. A file that you have edited there is kept."""
    from grader.course.location import open_instructors_course
    from grader.kit.release.starter import write_template

    course = open_instructors_course(course_path, only)
    for assignment in course.assignments:
        click.echo(write_template(course, assignment))
