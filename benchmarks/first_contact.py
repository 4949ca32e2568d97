"""Whether a solution with a few example calls gives right grades, with nothing edited.

    python -m benchmarks.first_contact FOLDER [ID...]

FOLDER/<id>/ has solution/<id>.py or .ipynb with any data beside it, right/<style>.py, and wrong/<name>.py
with one mistake each. `grader new` runs twice: on the solution, and on a copy without its example calls.
The one edit is to allow any package that a right solution imports; those that need it are counted.
Solutions run with your own rights, so use only those that you trust.
"""

import ast
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click
import yaml

from grader.course.bank.store import open_banks
from grader.course.launcher import open_launcher, settings_for
from grader.course.location import CONFIG_FILE, open_course
from grader.errors import UsageError
from grader.pipeline import FULL, Grader, Scope
from grader.result import Result
from grader.source.imports import libraries_in
from grader.source.notebook import as_python
from grader.submission import Submission

_HIDDEN_SEED = 4815162342108815  # so that a run can be repeated


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_new(solution: Path, course: Path) -> tuple[float, str]:
    """Its CPU time, with that of the processes which it waits for, and any error."""
    course.mkdir(parents=True)
    command = [sys.executable, "-c", _NEW, "new", solution.stem, "--from", str(solution)]
    before = cpu_seconds()
    done = subprocess.run(command, cwd=course, capture_output=True, text=True, check=False)
    (course / "said.txt").write_text(done.stdout + done.stderr)
    return cpu_seconds() - before, done.stderr[-1500:] if done.returncode else ""


_NEW = f"""
import runpy, secrets
secrets.choice = lambda seeds: {_HIDDEN_SEED}
runpy.run_module("grader", run_name="__main__")
"""


def allow_imports(course: Path, programs: list[Path]) -> list[Path]:
    """Lets students use the packages that these do, and returns those that needed it."""
    opened = open_course(course)
    allowed = set(opened.config.rules(opened.assignments[0]).allowed_imports)

    extra = {path: libraries_in(path.read_text(encoding="utf-8")) - allowed for path in programs}
    if any(extra.values()):
        config = yaml.safe_load((course / CONFIG_FILE).read_bytes())
        config["assignments"][0]["allowed_imports"] = sorted(allowed.union(*extra.values()))
        (course / CONFIG_FILE).write_text(yaml.safe_dump(config), encoding="utf-8")
    return [path for path in programs if extra[path]]


def graded(course_folder: Path, paths: list[Path], scope: Scope) -> dict[Path, Result]:
    """Nothing, if the course cannot be graded."""
    try:
        course = open_course(course_folder)
        banks = open_banks(course)
    except UsageError:
        return {}
    file = f"{course.assignments[0].id}.py"
    with open_launcher(settings_for(course, confine=True)) as launcher:
        grader = Grader(course, banks, launcher)
        submissions = {path: Submission(student=path.stem, files={file: path.read_bytes()}) for path in paths}
        return {path: grader.grade(submission, scope=scope) for path, submission in submissions.items()}


def losses(result: Result) -> list[str]:
    """The checks that failed in each task that lost marks."""
    tasks = [task for task in result.tasks if task.score < task.max_score and task.status != "unmarked"]
    failed = {task.id: {check.name for check in task.checks if check.status == "failed"} for task in tasks}
    return [f"{id} ({', '.join(sorted(names))})" for id, names in failed.items()]


def without_examples(code: str) -> str:
    """Without `__main__`, doctests, and top-level statements that call the file's own functions."""
    tree = ast.parse(as_python(code).text)
    lines = code.split("\n")
    for node in reversed(tree.body):
        is_example = not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
        if is_example and any(isinstance(part, ast.Call) for part in ast.walk(node)):
            del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines).replace(">>>", "")


def bare_copy(solution: Path, folder: Path) -> Path:
    shutil.copytree(solution.parent, folder, ignore=shutil.ignore_patterns("test_*.py"))
    text = solution.read_text(encoding="utf-8")
    if solution.suffix == ".ipynb":
        notebook = json.loads(text)
        for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
            code = "".join(cell["source"])
            cell["source"] = without_examples(code) if "def " in code or "import " in code else ""
        text = json.dumps(notebook)
    else:
        text = without_examples(text)
    (folder / solution.name).write_text(text, encoding="utf-8")
    return folder / solution.name


def measure(folder: Path, out: Path, tally: Counter[str], *, is_quick: bool) -> float:
    id = folder.name
    solution = next(
        path for path in sorted(folder.glob(f"solution/{id}.*")) if path.suffix in (".py", ".ipynb")
    )
    right, wrong = (sorted(folder.glob(f"{kind}/*.py")) for kind in ("right", "wrong"))
    seconds, error = run_new(solution, out / id)
    if not error:
        tally["right that need another package allowed"] += len(allow_imports(out / id, right))
        tally["tasks left to staff"] += sum(
            task.manual for task in open_course(out / id).assignments[0].tasks
        )
    scope = Scope(diagnosis=False, mending=False) if is_quick else FULL
    results = {} if error else graded(out / id, [*right, *wrong], scope)
    print(
        f"{id}: new took {seconds:.1f} s", error or ("" if results else "and left it ungradable"), flush=True
    )
    tally.update({"right": len(right), "wrong": len(wrong)})
    for path, result in results.items():
        lost = losses(result)
        if path in right:
            tally["right with full marks"] += not lost
        elif lost:
            tally["wrong caught"] += 1
            tally["caught with a line or a hint"] += any(
                task.location or task.diagnosis for task in result.tasks
            )
        tally["wrong that lose marks in several tasks"] += path in wrong and len(lost) > 1
        if bool(lost) == (path in right):
            print(f"  {'FAILED' if lost else 'missed'} {path.parent.name}/{path.name}", *lost, flush=True)
    if not is_quick:
        run_new(bare_copy(solution, out / f"{id}-bare-solution"), out / f"{id}-bare")
        results = graded(out / f"{id}-bare", right, scope)
        tally["held up without example calls"] += not results
        tally["right that lose marks without example calls"] += sum(map(bool, map(losses, results.values())))
    return seconds


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("ids", nargs=-1)
@click.option("--quick", is_flag=True, help="Only the marks: no feedback, and no run without example calls.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder in which to leave the courses.")
def main(folder: Path, ids: tuple[str, ...], quick: bool, keep: Path | None) -> None:
    folders = [path.parent for path in sorted(folder.resolve().glob("*/solution"))]
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        out = (keep or Path(scratch)).resolve()
        times = [measure(each, out, tally, is_quick=quick) for each in folders if each.name in ids or not ids]
    for what, count in sorted(tally.items()):
        print(f"{count:4} {what}")
    print(f"`grader new` took {min(times):.1f} to {max(times):.1f} CPU seconds")


if __name__ == "__main__":
    main()
