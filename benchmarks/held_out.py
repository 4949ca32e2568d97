"""How well the marks and feedback hold on solutions that the checks were not written against.

    python -m benchmarks.held_out FOLDER [ASSIGNMENT...]

FOLDER has right/<assignment>/<style>.py, wrong/<assignment>/<name>.py with one mistake each, and
multi/<assignment>/<name>.py with several. styles/<assignment>/<task>--<mistake>--<style>.py has one mistake
in several styles that give the same answers. Its manifest.json says what they are:

    {"wrong": {"<assignment>/<name>": {"base": style, "task": id, "lines": [...], "description": ...}},
     "multi": {"<assignment>/<name>": {"base": style, "mistakes": ["<assignment>/<name>", ...]}}}

Each diagnosis is printed beside the mistake's description, for a reader to compare. The code that reports
offer to paste is run here without confinement, so use only solutions that you trust.
"""

import contextlib
import io
import json
import sys
import time
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from grader.child.calls import module_from
from grader.cores import available_cores
from grader.course.bank.store import open_banks
from grader.course.launcher import settings_for
from grader.course.location import builtin_root, open_course
from grader.pipeline import Grader
from grader.pipeline.workers import Failed, Pool
from grader.result import Failure, TaskResult
from grader.submission import Submission

Tasks = dict[str, TaskResult]


def grade(grader: Grader, path: Path) -> tuple[Tasks, float]:
    id, start = path.parent.name, time.perf_counter()
    result = grader.grade(Submission(student=path.stem, files={f"{id}.py": path.read_bytes()}), {id: None})
    return {task.id: task for task in result.tasks if task.status != "unmarked"}, time.perf_counter() - start


def printed_by(code: str, path: Path) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output, warnings.catch_warnings(action="ignore"):
        try:
            sys.modules[path.parent.name] = module_from(path.read_text(encoding="utf-8"), path.parent.name)
            exec(code, {"__name__": "builtins"})
        except Exception as error:
            return f"raised {type(error).__name__}"
    return output.getvalue()


class Tallies:
    def __init__(self, folder: Path, results: dict[str, Tasks], reference: Path) -> None:
        self.folder, self.results, self.reference = folder.resolve(), results, reference
        self.manifest: dict[str, dict[str, Any]] = json.loads((folder / "manifest.json").read_bytes())
        self.outcomes: dict[str, list[bool]] = defaultdict(list)

    def add(self, what: str, name: str, holds: object, detail: object = "") -> None:
        self.outcomes[what].append(bool(holds))
        if not holds:
            print(f"NOT {what}: {name} {detail}")

    def count(self) -> None:
        for name, tasks in sorted(self.results.items()):
            kind, _, key = name.partition("/")
            if kind == "right":
                self.add("right, with full marks", name, all(t.score == t.max_score for t in tasks.values()))
            elif kind == "wrong":
                self.count_single(name, tasks, self.manifest[kind][key])
            elif kind == "multi":
                self.count_several(name, tasks, self.manifest[kind][key]["mistakes"])
        self.count_styles()

    def count_styles(self) -> None:
        groups: dict[str, list[Tasks]] = defaultdict(list)
        for name, tasks in sorted(self.results.items()):
            if name.startswith("styles/"):
                groups[name.rpartition("--")[0]].append(tasks)
        for name, styles in groups.items():
            marks = [tuple(task.score for task in tasks.values()) for tasks in styles]
            self.add("styles: all get one mark", name, len(set(marks)) == 1, marks)
            own = styles[0][name.rpartition("/")[2].partition("--")[0]]
            self.add("styles: a near miss", name, own.is_near_miss, own.score)
            self.add("styles: keeps some credit", name, own.score > 0)

    def count_single(self, name: str, tasks: Tasks, mistake: dict[str, Any]) -> None:
        own, stated = tasks[mistake["task"]], mistake["description"]
        losers = [id for id, task in tasks.items() if task.score < task.max_score]
        self.add("one mistake: loses points", name, own.id in losers, stated)
        self.add("one mistake: only its task loses", name, set(losers) <= {own.id}, losers)
        if own.status == "not_attempted":
            return
        self.outcomes["one mistake: a near miss"].append(own.is_near_miss)
        self.add("one mistake: diagnosed", name, own.diagnosis, stated)
        self.add("one mistake: a line", name, own.location, stated)
        self.add("one mistake: diagnosed or a line", name, own.diagnosis or own.location, stated)
        if own.location:
            is_near = any(abs(edit.line - line) <= 1 for edit in own.edits for line in mistake["lines"])
            self.add("one mistake: its line is within one", name, is_near, own.location)
        if own.diagnosis:
            print(f"{name}\n  {stated}\n  {own.diagnosis}")
        self.count_snippets(name, own, name, mistake["base"])

    def count_several(self, name: str, tasks: Tasks, keys: list[str]) -> None:
        by_task = {self.manifest["wrong"][key]["task"]: key for key in keys}
        for id, task in tasks.items():
            label = f"{name} {id}"
            if id not in by_task:
                self.add(
                    "several: an innocent task keeps its marks",
                    label,
                    task.score == task.max_score,
                    task.score,
                )
                continue
            single, mistake = f"wrong/{by_task[id]}", self.manifest["wrong"][by_task[id]]
            alone = self.results[single][id]
            self.add(
                "several: no higher mark than alone",
                label,
                task.score <= alone.score,
                (task.score, alone.score),
            )
            self.add(
                "several: the same mark as alone", label, task.score == alone.score, (task.score, alone.score)
            )
            if alone.diagnosis:
                self.add(
                    "several: its diagnosis survives", label, task.mistake == alone.mistake, task.mistake
                )
            if task.diagnosis and task.mistake != alone.mistake:
                print(f"{label}\n  {mistake['description']}\n  {task.diagnosis}")
            if task.status != "not_attempted":
                self.add("several: diagnosed or a line", label, task.diagnosis or task.location)
                self.count_snippets(label, task, single, mistake["base"])

    def count_snippets(self, label: str, task: TaskResult, faulty: str, base: str) -> None:
        """One reproduces its failure if it raises, or prints something else, with that one mistake."""
        wrong = self.folder / f"{faulty}.py"
        right = self.folder / "right" / wrong.parent.name / f"{base}.py"
        failures: dict[str, Failure] = {
            check.failure.code: check.failure for check in task.checks if check.failure and not check.hidden
        }
        for code, failure in failures.items():
            if code and failure.kind not in ("timeout", "crash"):
                with contextlib.chdir(self.reference / wrong.parent.name):  # where its data files are
                    differs = printed_by(code, wrong) != printed_by(code, right)
                self.add("snippets: reproduce", label, differs, code[:400])
                self.outcomes["snippets: at most 12 lines"].append(len(code.strip().splitlines()) <= 12)


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("assignments", nargs=-1)
@click.option("--course", "root", type=click.Path(exists=True, path_type=Path), default=builtin_root())
@click.option("--jobs", default=available_cores())
def main(folder: Path, assignments: tuple[str, ...], root: Path, jobs: int) -> None:
    course = open_course(root, assignments)
    paths = [path for each in course.assignments for path in sorted(folder.glob(f"*/{each.id}/*.py"))]
    results, seconds = {}, {}
    for path, done in Pool(course, open_banks(course), settings_for(course, confine=True), jobs).run(
        grade, paths
    ):
        assert not isinstance(done, Failed), (path, done.reason)
        name = path.relative_to(folder).with_suffix("").as_posix()
        results[name], seconds[name] = done
    tallies = Tallies(folder, results, course.reference)
    tallies.count()
    print(
        "Slowest:",
        ", ".join(f"{name} {seconds[name]:.1f} s" for name in sorted(seconds, key=seconds.__getitem__)[-5:]),
    )
    for what, outcomes in sorted(tallies.outcomes.items()):
        print(f"{sum(outcomes):>5} of {len(outcomes):<5} {what}")


if __name__ == "__main__":
    main()
