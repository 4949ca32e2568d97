"""Adding an assignment: from a solution to its files, its entry in assignments.yaml and a report."""

import contextlib
import shlex
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hypothesis.configuration import set_hypothesis_home_dir

from grader.course.bank.store import open_banks
from grader.course.config import CourseConfig
from grader.course.location import CONFIG_FILE, SOLUTION_FOLDER, open_course
from grader.errors import UsageError
from grader.files import write_whole
from grader.kit.release.notebook import written_questions
from grader.kit.release.text_files import fill
from grader.pipeline.solution import require_solution_passes
from grader.scaffold.draft import Draft
from grader.scaffold.drafter import Drafter
from grader.scaffold.entry import as_item
from grader.scaffold.examples import Examples
from grader.scaffold.masters import ImportedMaster, import_master
from grader.scaffold.own_tests import OwnTests
from grader.scaffold.place import Place
from grader.scaffold.solution import Solution, read_solution
from grader.scaffold.survey import Survey
from grader.scaffold.writing import checks_text, examples_text

POINTS = 10
OPTIONAL_CHECKS = "drawn_checks.py"  # for a master, whose own tests decide the marks


@dataclass
class NewAssignment:
    entry: dict[str, Any]
    files: dict[str, bytes]
    drafts: list[Draft] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def waiting(self) -> list[Draft]:
        """The tasks that have no check yet."""
        return [draft for draft in self.drafts if draft.to_do and not draft.is_tested]


def add_assignment(id: str, path: Path, course_path: Path | None, say: Callable[[str], None]) -> None:
    place = Place(id, path, course_path)
    with tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        master = _master_at(id, path)
        if master:
            new = _from_master(id, master, place.config, Path(scratch))
        else:
            new = _from_solution(id, read_solution(id, path), place.config)
    is_first = not place.course
    place.write(new.entry, new.files, is_unfinished=bool(new.waiting))
    if is_first:
        say(f"Started a course in {place.root}. Keep it private: it holds the solution and the hidden seed.")
    say(f"Added to {CONFIG_FILE}:\n\n{as_item(new.entry)}\nWrote {', '.join(new.files)} in {place.folder}.")
    for line in [*_inputs_in_words(new.drafts), *new.notes, *_advice(new.drafts)]:
        say(line)
    if new.waiting:
        say(
            "Add an example call of each to your solution and run this command again, or write its check in "
            f"checks.py. Until then, {id} cannot be released or graded."
        )
        return
    course = open_course(place.root, [id])
    require_solution_passes(course, open_banks(course), confine=False)
    say("The solution passes its checks.")
    first = "see that those inputs are true of your tasks, then " if new.drafts else ""
    say(f"Next: {first}run `grader audit --assignment {id}`.")


def _from_solution(id: str, solution: Solution, config: CourseConfig) -> NewAssignment:
    survey = Survey(solution.sources, set(solution.sources) - set(solution.modules))
    if not survey.tasks:
        raise UsageError(
            "The solution has no task. A task is a public function or method, or what stands between "
            "`# BEGIN SOLUTION` and `# END SOLUTION`."
        )
    survey.require_distinct_names()
    examples = Examples(solution.sources, solution.folder)
    drafts = _drafts(survey, examples, solution.tests)
    tests = _own_tests(solution, drafts, examples)
    tasks = [_task_entry(draft, solution.modules[draft.task.part.file], id) for draft in drafts]
    for notebook in solution.notebooks:
        tasks += [{"id": name, "points": POINTS, "manual": True} for name in written_questions(notebook)]
    data = survey.data_files(solution.folder)
    entry = _entry(id, survey, data if solution.is_one_file else [], tasks, config)
    allowed = entry.get("allowed_imports", config.allowed_imports)

    home = "" if solution.is_one_file else f"{SOLUTION_FOLDER}/"
    files = solution.files | {home + name: (solution.folder / name).read_bytes() for name in data}
    stems = sorted({solution.modules[task.part.file].replace(".", "/") for task in survey.tasks})
    given = [
        name.removeprefix(home) for name in files if name.removeprefix(home).rpartition(".")[0] not in stems
    ]
    files |= _checks(id, survey, solution, drafts, "checks.py")
    if not solution.notebooks:
        names = [f"{stem}.py" for stem in stems]
        files["handout.md"] = fill(
            "handout.md", entry=entry, allowed=allowed, files=names, tasks=survey.tasks
        )
    if tests:
        files |= {each.path.name: each.marked() for each in tests}
        files |= {helper.name: helper.read_bytes() for helper in solution.test_helpers}
    notes = [*_notes(id, solution, survey, given, allowed), *examples.notes]
    return NewAssignment(entry, files, drafts, notes)


def _drafts(survey: Survey, examples: Examples, tests: list[Path]) -> list[Draft]:
    modules = dict.fromkeys(task.part.file for task in survey.tasks)
    with examples.opened():
        examples.run(modules, tests, [task.target for task in survey.tasks if not task.is_variable])
        drafter = Drafter(survey, examples)
        drafts = {task: drafter.draft(task) for task in survey.tasks}
    return [drafts[task] for task in survey.in_order()]


def _own_tests(solution: Solution, drafts: list[Draft], examples: Examples) -> list[OwnTests]:
    """Those that become checks. Each draft learns of its own."""
    if not solution.keeps_its_names:
        return []
    tasks = [draft.task for draft in drafts]
    files = [OwnTests(path, tasks, examples.recorder.called_by_test) for path in solution.tests]
    for draft in drafts:
        own = [test for file in files for test in file.tests if test.task == draft.task.id]
        draft.is_tested, draft.stated_points = bool(own), sum(test.points for test in own)
    return files


def _notes(
    id: str, solution: Solution, survey: Survey, given: list[str], allowed: list[str]
) -> Iterator[str]:
    tests = ", ".join(test.name for test in solution.tests)
    if tests and solution.keeps_its_names:
        yield f"The tests in {tests} are checks too. Students get those that lack `@pytest.mark.hidden`."
    elif tests:
        yield (
            f"The calls in {tests} served as examples. The tests themselves are left out, since they import "
            f"the solution by another name than {id}."
        )
    if given:
        yield f"Students get these as they are: {', '.join(given)}."
    yield (
        f"Students may import the standard library and {', '.join(allowed) or 'nothing else'}. "
        f"To allow more, set `allowed_imports` in {CONFIG_FILE}."
    )
    for gap in survey.ungraded_gaps:
        yield (
            f"Nothing grades the gap at {gap}. "
            f"Add a task for it to {CONFIG_FILE}, with `manual: true` if staff mark it."
        )


def _checks(id: str, survey: Survey, solution: Solution, drafts: list[Draft], name: str) -> dict[str, bytes]:
    home = "" if solution.is_one_file else f"{SOLUTION_FOLDER}."
    modules = {
        found.name: home + solution.modules.get(found.part.file, found.part.file).removesuffix(".__init__")
        for found in survey.found
        if not found.owner
    }
    checked = [draft for draft in drafts if not draft.for_staff]
    texts = {name: checks_text(checked, modules) if checked else "", "examples.py": examples_text(checked)}
    return {name: text.encode() for name, text in texts.items() if text}


def _from_master(id: str, master: ImportedMaster, config: CourseConfig, scratch: Path) -> NewAssignment:
    for name, content in master.files.items():
        write_whole(scratch / name, content)
    solution = read_solution(id, scratch / master.solution)
    survey = Survey(solution.sources, set(solution.sources) - set(solution.modules))
    if master.has_tests or not survey.tasks:
        entry: dict[str, Any] = {"id": id, **({"files": master.data} if master.data else {})}
        entry |= _imports(master.imports, config) | {"tasks": master.tasks}
        new = NewAssignment(entry, dict(master.files))
        with contextlib.suppress(UsageError):  # it is only an offer
            _offer_drawn_checks(new, survey, solution, sorted(scratch.glob("test_*.py")))
    else:
        new = _from_solution(id, solution, config)
        points = {task["id"]: task["points"] for task in master.tasks}
        for task in new.entry["tasks"]:
            task["points"] = points.get(task["id"], task["points"])
        new.files |= master.files
        new.entry |= {"files": master.data} if master.data else {}
    new.notes += [f"Not carried over from the master: {note}" for note in master.notes]
    return new


def _master_at(id: str, path: Path) -> ImportedMaster | None:
    """In a folder, its only master notebook."""
    notebooks = sorted(path.glob("*.ipynb")) if path.is_dir() else [path]
    masters = {notebook: import_master(id, notebook) for notebook in notebooks}
    found = {notebook: master for notebook, master in masters.items() if master}
    if len(found) > 1:
        commands = [
            f"  grader new {id}_{at} --from {shlex.quote(str(each))}" for at, each in enumerate(found, 1)
        ]
        raise UsageError(
            "\n".join([f"{path} holds several master notebooks. Each is an assignment:", *commands])
        )
    return next(iter(found.values()), None)


def _offer_drawn_checks(new: NewAssignment, survey: Survey, solution: Solution, tests: list[Path]) -> None:
    ids = {task.get("target", task["id"]): task["id"] for task in new.entry["tasks"]}
    drafts = _drafts(survey, Examples(solution.sources, solution.folder), tests)
    drafts = [
        draft for draft in drafts if draft.task.target in ids and draft.checks and not draft.task.is_variable
    ]
    for draft in drafts:
        draft.task.id = ids[draft.task.target]
    if files := _checks(new.entry["id"], survey, solution, drafts, OPTIONAL_CHECKS):
        new.files |= files
        new.notes.append(
            "The master's tests decide the marks. "
            f"To add checks on drawn inputs, rename {OPTIONAL_CHECKS} to checks.py "
            "and raise the points of its tasks, which the tests now hold in full."
        )


def _task_entry(draft: Draft, module: str, id: str) -> dict[str, Any]:
    task = draft.task
    keys = {
        "id": task.id,
        "points": _points(draft),
        "target": task.target if task.target != task.id else None,
        "module": module if module != id else None,
        "uses": [other.id for other in task.uses],
        "needs": [other.id for other in task.needs],
        "in_place": sorted(draft.in_place),
        "may_change": sorted(draft.may_change - draft.in_place),
        "manual": bool(draft.for_staff) and not draft.is_tested,
        "hidden": ["value"] if task.is_variable and not draft.for_staff else [],
    }
    return {key: value for key, value in keys.items() if value}


def _points(draft: Draft) -> float:
    """What its tests state, and something for the drawn checks besides."""
    if not draft.stated_points:
        return POINTS if draft.has_answer else 1
    points = max(POINTS, draft.stated_points + POINTS / 2)
    return int(points) if points == int(points) else points


def _entry(
    id: str, survey: Survey, data: list[str], tasks: list[dict[str, Any]], config: CourseConfig
) -> dict[str, Any]:
    title = survey.module_docstring.partition("\n")[0].removesuffix(".") if len(survey.sources) == 1 else ""
    entry = {"id": id, "title": title, "given": survey.given, "files": data}
    entry = {key: value for key, value in entry.items() if value}
    return entry | _imports(survey.imports, config) | {"tasks": tasks}


def _imports(packages: list[str], config: CourseConfig) -> dict[str, list[str]]:
    """The keys that let an assignment use these packages, where the course does not."""
    entry = {}
    if set(packages) - set(config.allowed_imports):
        entry["allowed_imports"] = sorted({*config.allowed_imports, *packages})
    if set(packages) & set(config.forbidden_imports):
        entry["forbidden_imports"] = [name for name in config.forbidden_imports if name not in packages]
    return entry


def _inputs_in_words(drafts: list[Draft]) -> Iterator[str]:
    for draft in drafts:
        drawn = [check for check in draft.checks if check.words]
        for check in drawn:
            yield "\n  ".join(
                [
                    f"\n`{draft.task.target}` is {'also ' if check is not drawn[0] else ''}tried on",
                    *check.words,
                ]
            )
        if draft.checks and not drawn and not draft.task.is_variable:
            yield f"\n`{draft.task.target}` is tried only on your examples: nothing like them could be drawn."
    yield ""


def _advice(drafts: list[Draft]) -> Iterator[str]:
    functions = [draft for draft in drafts if not draft.task.is_variable]
    if exact := [draft.task.target for draft in functions if draft.has_option("exact")]:
        yield f"Your docstrings settle ties, so `exact=True` makes your way the rule in {', '.join(exact)}."
    if averaged := [draft.task.target for draft in functions if draft.has_option("probe", "averaged(")]:
        yield (
            f"Only averages over many runs are judged in {', '.join(averaged)}. To have each answer judged, "
            "name the calls that draw the random numbers in the docstring, such as `rng.permutation(n)`."
        )
    if bare := [draft.task.target for draft in functions if not draft.task.summary]:
        yield f"Students get the docstrings as their rules. Write one for {', '.join(bare)}."
    for draft in drafts:
        if draft.for_staff:
            marker = "Only your tests mark" if draft.is_tested else "Staff mark"
            yield f"{marker} `{draft.task.target}`, since {draft.for_staff}."
    for draft in drafts:
        if draft.to_do:
            yield f"`{draft.task.target}` has no drawn check, since {draft.to_do}."
