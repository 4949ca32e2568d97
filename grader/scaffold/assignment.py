"""Writing a new assignment's files, and a course for it if there is none."""

import ast
import contextlib
import importlib.util
import io
import json
import keyword
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hypothesis.configuration import set_hypothesis_home_dir

from grader.course.bank.store import open_banks
from grader.course.config import CourseConfig
from grader.course.location import CONFIG_FILE, Course, open_course, open_instructors_course
from grader.errors import UsageError
from grader.files import write_whole
from grader.kit.release.new_course import hidden_seed_line
from grader.kit.release.notebook import written_questions
from grader.kit.release.text_files import fill
from grader.loader.notebook_tools import BUILTINS
from grader.sandbox.child.calls import module_from
from grader.scaffold.draft import Draft, Drafter, imports_for
from grader.scaffold.entry import as_item, with_entry
from grader.scaffold.survey import Survey
from grader.source.notebook import solution_source
from grader.source.text import SourceText

POINTS = 10
_RESERVED = {
    "checks",
    "laws",
    "probes",
    "strategies",
    "mistakes",
    "figures",
    "alternatives",
    "shared",
    "model",
}


def add_assignment(id: str, solution: Path, course_path: Path | None, say: Callable[[str], None]) -> None:
    course = _course_in_reach(course_path)
    root = course.root if course else (course_path or Path.cwd()).resolve()
    folder = root / "reference" / id
    _require_free(id, solution, course)
    survey = Survey(SourceText(solution_source(solution), solution.stem))
    if not survey.tasks:
        raise UsageError(
            f"{solution} has no task. A task is a public function or method, or what stands between "
            "`# BEGIN SOLUTION` and `# END SOLUTION`."
        )
    drafts = _drafts(survey, solution)
    entry = _entry(
        id, solution, survey, drafts, course.config if course else CourseConfig(assignments=[], seed=1)
    )

    files = {f"{id}{solution.suffix}": solution.read_bytes(), "checks.py": _checks(drafts)}
    files |= {name: (solution.parent / name).read_bytes() for name in entry.get("files", [])}
    if solution.suffix == ".py":
        files["handout.md"] = fill("handout.md", entry=entry, tasks=survey.tasks, summary=_summary)
    for name, content in files.items():
        if (path := folder / name).exists() and path.read_bytes() != content and name != "handout.md":
            raise UsageError(f"{path} exists, and would be lost. Move it, or choose another id.")
    for name, content in files.items():
        if not (folder / name).exists():
            write_whole(folder / name, content)
    if course:
        config = root / CONFIG_FILE
        write_whole(config, with_entry(config.read_bytes().decode(), entry))
    else:
        write_whole(
            root / CONFIG_FILE, fill("assignments.yaml", seed=hidden_seed_line(), item=as_item(entry))
        )
        if not (root / ".gitignore").exists():
            write_whole(root / ".gitignore", fill("course-gitignore"))
        say(f"Started a course in {root}. Keep it private: it holds the solution and the hidden seed.")
    say(f"Added to {CONFIG_FILE}:\n\n{as_item(entry)}\nWrote {', '.join(files)} in {folder}.")
    for gap in survey.ungraded_gaps:
        say(
            f"Nothing grades the gap at {survey.source.place(gap.first)}. "
            f"Add a task for it to {CONFIG_FILE}, with `manual: true` if staff mark it."
        )
    for line in _advice(drafts, id, root):
        say(line)


def _course_in_reach(path: Path | None) -> Course | None:
    folders = [path] if path else [Path.cwd(), *Path.cwd().parents]
    is_there = (path and path.is_file()) or any((folder / CONFIG_FILE).is_file() for folder in folders)
    return open_instructors_course(path) if is_there else None


def _require_free(id: str, solution: Path, course: Course | None) -> None:
    if solution.suffix not in (".py", ".ipynb"):
        raise UsageError(f"{solution} is neither a .py file nor a notebook.")
    if not (id.isascii() and id.isidentifier()) or keyword.iskeyword(id):
        raise UsageError(f"The id names the student's module, so it is one word such as hw_1, not {id!r}.")
    spec = importlib.util.find_spec(id)
    is_library = spec and spec.origin and Path(spec.origin).parent not in (Path.cwd(), solution.parent)
    if id in _RESERVED or is_library:
        raise UsageError(f"There is already a module called {id}. Choose another id.")
    if course and any(assignment.id == id for assignment in course.config.assignments):
        raise UsageError(f"{course.root / CONFIG_FILE} already has an assignment {id!r}.")


def _drafts(survey: Survey, solution: Path) -> list[Draft]:
    os.environ["MPLBACKEND"] = "agg"  # so that no window opens
    with contextlib.chdir(solution.parent), tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                module = module_from(survey.source.source, "solution", **BUILTINS)
        except (Exception, SystemExit) as error:
            raise UsageError(
                f"{solution} does not run ({type(error).__name__}: {error}). It has to be one file, "
                "which imports only installed packages."
            ) from None
        drafter = Drafter(survey, vars(module), survey.given)
        return [drafter.draft(task) for task in survey.tasks]


def _entry(
    id: str, solution: Path, survey: Survey, drafts: list[Draft], config: CourseConfig
) -> dict[str, Any]:
    tasks: list[dict[str, Any]] = []
    for draft in drafts:
        task = draft.task
        keys = {
            "id": task.id,
            "points": 1 if draft.is_fit and not draft.attributes else POINTS,
            "target": task.target if task.target != task.id else None,
            "uses": [other.id for other in task.uses],
            "needs": [task.fit.id] if task.fit and task.fit.id in [each["id"] for each in tasks] else [],
            "in_place": draft.in_place,
            "manual": task.is_variable and bool(draft.problem),  # such as a plot
            "hidden": ["value"] if task.is_variable and not draft.problem else [],
        }
        tasks.append({key: value for key, value in keys.items() if value})
    tasks += [{"id": name, "points": POINTS, "manual": True} for name in written_questions(solution)]
    title = (ast.get_docstring(survey.source.tree) or "").partition("\n")[0].removesuffix(".")
    entry = {"id": id, "title": title, "given": survey.given, "files": survey.data_files(solution.parent)}
    entry = {key: value for key, value in entry.items() if value}
    if set(survey.imports) - set(config.allowed_imports):
        entry["allowed_imports"] = sorted({*config.allowed_imports, *survey.imports})
    if set(survey.imports) & set(config.forbidden_imports):
        entry["forbidden_imports"] = [name for name in config.forbidden_imports if name not in survey.imports]
    return entry | {"tasks": tasks}


def _summary(node: ast.stmt) -> str:
    """The first paragraph of its docstring, on one line."""
    text = ast.get_docstring(node) if isinstance(node, ast.FunctionDef) else None
    return " ".join((text or "").partition("\n\n")[0].split())


def _checks(drafts: list[Draft]) -> bytes:
    checked = [draft for draft in drafts if not (draft.task.is_variable and draft.problem)]
    return fill(
        "checks.py",
        drafts=checked,
        imports=imports_for(checked),
        summary=_summary,
        quoted=lambda value: json.dumps(value, ensure_ascii=False),
    )


def _advice(drafts: list[Draft], id: str, root: Path) -> list[str]:
    functions = [draft for draft in drafts if not draft.task.is_variable]
    advice = [f"To do in checks.py, for `{d.task.target}`: {d.problem}." for d in functions if d.problem]
    if not advice:
        open_banks(open_course(root, [id]))
        advice.append("The solution passes its checks.")
    if bare := [draft.task.target for draft in functions if not _summary(draft.task.node)]:
        advice.append(f"Students get the docstrings as their rules. Write one for {', '.join(bare)}.")
    return [
        *advice,
        "The inputs are guesses, and answers are compared with your solution's. Where other answers are "
        "right too, as with ties, settle that in the docstring or add `accept`.",
        f"Next: read checks.py, then run `grader audit --assignment {id}`.",
    ]
