"""What a notebook's `grader.check(...)` cells call."""

import contextlib
from pathlib import Path
from typing import Any

import click

from grader.course.bank.store import open_banks
from grader.course.kit_version import kit_version
from grader.course.location import open_course
from grader.errors import UsageError
from grader.grading.points import award_points
from grader.grading.suite import Suite
from grader.kit.check.in_process import InProcessRunner
from grader.kit.check.practice import with_practice_judged
from grader.kit.check.selection import chosen_tasks
from grader.pipeline import Scope, grade_assignment
from grader.report import wording
from grader.report.notebook_cells import for_a_notebook
from grader.report.outline import TaskOutline, outline
from grader.report.task_text import feedback, paragraphs, wrap
from grader.result import Result

WIDTH = 100
_COLOURS = {"passed": "green", "failed": "red"}


class LiveChecks:
    def __init__(self, kit: Path, assignment: str, scope: dict[str, Any]) -> None:
        """`scope` is the kernel's own dict of globals, so each check sees what has been run by then."""
        course = open_course(kit, [assignment])
        self.suite = Suite(course, course.assignments[0], open_banks(course)[assignment])
        self.scope = scope
        _ = self.suite.code.laws  # imported now, so that the first check is as quick as the rest
        print(f"The checks are ready (kit version {kit_version(self.suite.bank)}).")

    def check(self, *tasks: str) -> None:
        """Show the feedback on these tasks, or on all."""
        try:
            (chosen,) = chosen_tasks(self.suite.course, tasks).values()
        except UsageError as error:
            print(error)
            return
        course = self.suite.course
        with contextlib.chdir(course.root):
            runner = InProcessRunner.of_kernel(self.suite, self.scope)
            graded = grade_assignment(self.suite, runner, chosen, Scope(hidden=False, mending=False))
        shown = for_a_notebook(with_practice_judged(graded))
        result = Result(student="", assignments=[shown], is_self_check=True)
        report = outline(award_points(result, course.config))
        notes = [line for remark in wording.remarks(report) for line in wrap(remark, WIDTH, rest="  ")]
        print("\n".join(paragraphs([*map(_shown, report.tasks), notes])))


def _shown(task: TaskOutline) -> list[str]:
    status = task.result.status
    head = click.style(f"{task.name}: {wording.STATUS[status]}", fg=_COLOURS.get(status), bold=True)
    if status == "passed":
        said = wording.contest_results(task)
        if task.marks.held:
            said.append(wording.held_points(task.marks))
        return [". ".join([head, " ".join(said)]) if said else head]
    if status == "not_attempted":
        return [f"{head}. Write it, run its cell, then run this one again."]
    return paragraphs([[head], feedback(task, WIDTH)])
