"""Adding an assignment: from a solution to its files and its entry in assignments.yaml."""

import contextlib
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.course.bank.store import open_banks
from grader.course.config import CourseConfig
from grader.course.location import CONFIG_FILE, open_course
from grader.errors import UsageError
from grader.files import write_whole
from grader.kit.release.notebook import written_questions
from grader.kit.release.text_files import fill
from grader.pipeline.solution import require_solution_passes
from grader.scaffold import summary
from grader.scaffold.checks_file import TaskDraft, checks_text, examples_text
from grader.scaffold.course_folder import CourseFolder, as_item
from grader.scaffold.drafting import draft_tasks
from grader.scaffold.examples import recorded_examples
from grader.scaffold.masters import ImportedMaster, master_at
from grader.scaffold.own_tests import OwnTest, files_of_tests, read_tests
from grader.scaffold.solution import Solution, read_solution
from grader.scaffold.tasks import SolutionCode

POINTS = 10
OPTIONAL_CHECKS = "drawn_checks.py"  # for a master, whose own tests decide the marks


@dataclass
class NewAssignment:
    entry: dict[str, Any]  # for assignments.yaml
    files: dict[str, bytes]  # by path in reference/ID/
    notes: list[str] = field(default_factory=list)  # for the author
    has_inferred_inputs: bool = False
    is_unfinished: bool = False  # a task has no check yet


def add_assignment(id: str, path: Path, course_path: Path | None, say: Callable[[str], None]) -> None:
    place = CourseFolder(id, path, course_path)
    master = master_at(id, path)
    if master:
        with tempfile.TemporaryDirectory() as scratch:
            new = _from_master(id, master, place.config, Path(scratch))
    else:
        new = _from_solution(id, read_solution(id, path), place.config)
    place.write(new.entry, new.files, is_unfinished=new.is_unfinished)
    if not place.course:
        say(f"Started a course in {place.root}. Keep it private: it holds the solution and the hidden seed.")
    say(f"Added to {CONFIG_FILE}:\n\n{as_item(new.entry)}\nWrote {', '.join(new.files)} in {place.folder}.")
    for note in new.notes:
        say(note)
    if new.is_unfinished:
        say(
            "Add an example call of each to your solution and run this command again, or write its check in "
            f"checks.py. Until then, {id} cannot be released or graded."
        )
        return
    course = open_course(place.root, [id])
    require_solution_passes(course, open_banks(course), confine=False)
    say("The solution passes its checks.")
    first = "see that those inputs are true of your tasks, then " if new.has_inferred_inputs else ""
    say(f"Next: {first}run `grader audit --assignment {id}`.")


def _from_solution(id: str, solution: Solution, config: CourseConfig) -> NewAssignment:
    code = SolutionCode(solution.sources, solution.given_modules)
    if not code.tasks:
        raise UsageError(
            "The solution has no task. A task is a public function or method, or what stands between "
            "`# BEGIN SOLUTION` and `# END SOLUTION`."
        )
    code.require_distinct_names()
    with recorded_examples(code, solution.folder, solution.tests) as recording:
        drafts = draft_tasks(code, recording)
    tests = []
    if solution.keeps_its_names:
        for file in solution.tests:
            tests += read_tests(file, [draft.task for draft in drafts], recording.called_by_test)
    tested = {test.task for test in tests}

    entry = _entry(id, solution, code, config)
    entry["tasks"] = _task_entries(id, solution, drafts, tests)
    allowed = entry.get("allowed_imports", config.allowed_imports)
    stems = sorted(solution.modules[module].replace(".", "/") for module in code.task_modules)
    files = solution.files | {
        solution.home + name: (solution.folder / name).read_bytes() for name in solution.data_files
    }
    for_students = [name.removeprefix(solution.home) for name in files]
    given = [name for name in for_students if name.rpartition(".")[0] not in stems]
    files |= _checks_files(solution, code, drafts, "checks.py")
    if not solution.notebooks:
        names = [f"{stem}.py" for stem in stems]
        files["handout.md"] = fill("handout.md", entry=entry, allowed=allowed, files=names, tasks=code.tasks)
    if solution.keeps_its_names and solution.tests:
        files |= files_of_tests(solution, tests, taken=files)

    notes = [
        *summary.inputs_in_words(drafts),
        *summary.notes_on_files(id, solution, given, allowed),
        *map(summary.note_on_gap, code.ungraded_gaps),
        *recording.notes,
        *summary.advice(drafts, tested),
    ]
    is_unfinished = any(draft.to_do and draft.task.id not in tested for draft in drafts)
    return NewAssignment(entry, files, notes, has_inferred_inputs=True, is_unfinished=is_unfinished)


def _from_master(id: str, master: ImportedMaster, config: CourseConfig, scratch: Path) -> NewAssignment:
    for name, content in master.files.items():
        write_whole(scratch / name, content)
    solution = read_solution(id, scratch / master.solution)
    code = SolutionCode(solution.sources, solution.given_modules)
    data = {"files": master.data} if master.data else {}
    if master.has_tests or not code.tasks:
        entry = {"id": id, **data, **_allowing(master.imports, config), "tasks": master.tasks}
        new = NewAssignment(entry, dict(master.files), [""])
        with contextlib.suppress(UsageError):  # it is only an offer
            new.files |= _drawn_checks_for(master, solution, code, sorted(scratch.glob("test_*.py")))
            if OPTIONAL_CHECKS in new.files:
                new.notes.append(
                    "The master's tests decide the marks. "
                    f"To add checks on drawn inputs, rename {OPTIONAL_CHECKS} to checks.py "
                    "and raise the points of its tasks, which the tests now hold in full."
                )
    else:
        new = _from_solution(id, solution, config)
        points = {task["id"]: task["points"] for task in master.tasks}
        for task in new.entry["tasks"]:
            task["points"] = points.get(task["id"], task["points"])
        new.files |= master.files
        new.entry |= data
    new.notes += [f"Not carried over from the master: {note}" for note in master.notes]
    return new


def _drawn_checks_for(
    master: ImportedMaster, solution: Solution, code: SolutionCode, tests: list[Path]
) -> dict[str, bytes]:
    """For those of its tasks that are functions, under the master's ids."""
    ids = {task.get("target", task["id"]): task["id"] for task in master.tasks}
    functions = [task for task in code.tasks if task.target in ids and not task.is_variable]
    if not functions:
        return {}
    with recorded_examples(code, solution.folder, tests) as recording:
        drafts = [draft for draft in draft_tasks(code, recording) if draft.task in functions and draft.checks]
    for task in functions:
        task.id = ids[task.target]
    return _checks_files(solution, code, drafts, OPTIONAL_CHECKS)


def _checks_files(
    solution: Solution, code: SolutionCode, drafts: list[TaskDraft], name: str
) -> dict[str, bytes]:
    drafts = [draft for draft in drafts if not draft.for_staff]
    if not drafts:
        return {}
    package = solution.home.replace("/", ".")
    modules = {}
    for symbol in code.symbols:
        if not symbol.owner:
            module = solution.modules.get(symbol.part.file, symbol.part.file)
            modules[symbol.name] = package + module.removesuffix(".__init__")
    texts = {name: checks_text(drafts, modules), "examples.py": examples_text(drafts)}
    return {name: text.encode() for name, text in texts.items() if text}


def _entry(id: str, solution: Solution, code: SolutionCode, config: CourseConfig) -> dict[str, Any]:
    """Without its tasks."""
    entry: dict[str, Any] = {"id": id}
    if len(solution.sources) == 1 and code.module_docstring:
        entry["title"] = code.module_docstring.partition("\n")[0].removesuffix(".")
    if code.given:
        entry["given"] = code.given
    if solution.data_files and not solution.home:
        entry["files"] = solution.data_files
    return entry | _allowing(solution.packages, config)


def _allowing(packages: Collection[str], config: CourseConfig) -> dict[str, list[str]]:
    """The keys that let an assignment use these packages, where the course does not."""
    keys = {}
    if set(packages) - set(config.allowed_imports):
        keys["allowed_imports"] = sorted({*config.allowed_imports, *packages})
    if set(packages) & set(config.forbidden_imports):
        keys["forbidden_imports"] = [name for name in config.forbidden_imports if name not in packages]
    return keys


def _task_entries(
    id: str, solution: Solution, drafts: list[TaskDraft], tests: list[OwnTest]
) -> list[dict[str, Any]]:
    entries = []
    for draft in drafts:
        task, module = draft.task, solution.modules[draft.task.part.file]
        own_tests = [test for test in tests if test.task == task.id]
        keys = {
            "id": task.id,
            "points": _points(draft, own_tests),
            "target": task.target if task.target != task.id else None,
            "module": module if module != id else None,
            "uses": [other.id for other in task.uses],
            "needs": [other.id for other in task.needs],
            "in_place": sorted(draft.in_place),
            "may_change": sorted(draft.may_change - draft.in_place),
            "manual": bool(draft.for_staff and not own_tests),
            "hidden": ["value"] if task.is_variable and not draft.for_staff else None,
        }
        entries.append({key: value for key, value in keys.items() if value})
    for notebook in solution.notebooks:
        entries += [{"id": name, "points": POINTS, "manual": True} for name in written_questions(notebook)]
    return entries


def _points(draft: TaskDraft, tests: list[OwnTest]) -> float:
    """What its tests state, and something for the drawn checks besides."""
    stated = sum(test.points for test in tests)
    if not stated:
        return POINTS if draft.has_answer else 1
    points = max(POINTS, stated + POINTS / 2)
    return int(points) if points == int(points) else points
