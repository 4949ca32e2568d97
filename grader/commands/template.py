from pathlib import Path

import click

from grader.commands import options


@click.command()
@options.course
@options.assignment
def template(course_path: Path | None, only: tuple[str, ...]) -> None:
    """Write student_template/ afresh from the solutions."""
    from grader.course.location import open_instructors_course
    from grader.course.stubs import make_stub
    from grader.files import write_whole

    course = open_instructors_course(course_path, only)
    for assignment in course.assignments:
        path = course.root / "student_template" / assignment.module_file
        write_whole(path, make_stub(course.solution(assignment), assignment))
        click.echo(f"Wrote {path}")
