from pathlib import Path

import click

from grader.commands import options


@click.command()
@click.option("--out", type=options.FOLDER, required=True, help="The output folder.")
@click.option("--target", type=click.Choice(["kit", "gradescope"]), default="kit", show_default=True)
@click.option(
    "--notebook", is_flag=True, help="Give students a notebook, even where the solution is a .py file."
)
@options.course
@options.assignment
def release(out: Path, target: str, notebook: bool, course_path: Path | None, only: tuple[str, ...]) -> None:
    """Write the student kit, or an autograder for Gradescope."""
    from grader.course.bank.private_seed import privately_seeded
    from grader.course.location import open_instructors_course

    course = privately_seeded(open_instructors_course(course_path, only), options.announce)
    if target == "kit":
        from grader.kit.release.kit import write_kit

        write_kit(course, out, options.announce, as_notebooks=notebook)
        click.echo(f"Wrote the student kit to {out}. Zip or push all of it, hidden files included.")
    else:
        from grader.kit.release.gradescope import write_autograder

        path = write_autograder(course, out, options.announce)
        tasks = [task for assignment in course.assignments for task in assignment.tasks]
        points = sum(task.points for task in tasks if not (task.manual or task.bonus))
        click.echo(
            f"Wrote {path}, for {points:g} autograder points. "
            "It holds the solutions: give it to Gradescope only."
        )
