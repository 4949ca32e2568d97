"""Importing a master notebook of otter-grader or nbgrader: a solution, a pytest file and the tasks."""

import ast
import dataclasses
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.errors import UsageError
from grader.kit.release.notebook import notebook_text
from grader.scaffold.masters.data_files import files_for_students, listed_files
from grader.scaffold.masters.doctests import assert_outputs
from grader.scaffold.masters.master import CellTest, Master, MasterQuestion
from grader.scaffold.masters.names import NotebookNames, make_self_contained, names_needed
from grader.scaffold.masters.nbgrader import is_nbgrader, read_nbgrader
from grader.scaffold.masters.otter import is_otter, read_otter
from grader.scaffold.masters.pytest_file import PytestFile
from grader.scaffold.solution import packages_needed
from grader.source.notebook import read_notebook

# Grading needs none of these, though a master may import them.
_TOOLS = {"ipywidgets", "google", "nbgrader", "nose", "otter", "pytest"}


@dataclass
class ImportedMaster:
    files: dict[str, bytes]  # by path in reference/ID/. The solution is in our markers, without the tests
    solution: str  # its name among them
    tasks: list[dict[str, Any]]  # for assignments.yaml
    data: list[str]  # for its `files`
    imports: list[str]  # the packages that it needs
    has_tests: bool
    notes: list[str]  # each names something that is not carried over


def master_at(id: str, path: Path) -> ImportedMaster | None:
    """In a folder, its only master notebook."""
    notebooks = sorted(path.glob("*.ipynb")) if path.is_dir() else [path]
    imported = {notebook: import_master(id, notebook) for notebook in notebooks}
    masters = [notebook for notebook in notebooks if imported[notebook]]
    if len(masters) > 1:
        lines = [f"{path} holds several master notebooks. Each is an assignment:"]
        for number, notebook in enumerate(masters, 1):
            lines.append(f"  grader new {id}_{number} --from {shlex.quote(str(notebook))}")
        raise UsageError("\n".join(lines))
    return imported[masters[0]] if masters else None


def import_master(id: str, path: Path) -> ImportedMaster | None:
    """None if the file is no master."""
    cells = read_notebook(path)["cells"] if path.suffix == ".ipynb" else []
    if is_otter(cells):
        master = read_otter(path, cells)
    elif is_nbgrader(cells):
        master = read_nbgrader(path, cells)
    else:
        return None
    assert_outputs(master)
    names = NotebookNames(master)
    make_self_contained(master, names)
    file = PytestFile(id, names)
    tasks = _tasks(master, names, file)
    for cell in master.cells:  # nose no longer installs, and the tests now do without it
        cell["source"] = re.sub(r"(?m)^from nose\.tools import (\([^)]*\)|.*)\n?", "", cell["source"])

    code = [statement.node for statement in names.statements]
    tests = [test for question in master.questions for test in question.tests]
    # nbgrader gives students every file, so a test may have their code open any.
    of_nbgrader = [node for test in tests if test.can_change_notebook for node in test.statements]
    given = files_for_students(master, code + of_nbgrader)
    modules = [name for name in given if name.endswith(".py")]
    folder = "solution/" if modules else ""  # the layout that can hold given modules
    files = {f"{folder}{id}.ipynb": notebook_text(master.cells, id).encode()}
    files |= {folder + name: content for name, content in given.items()}
    files |= listed_files(master, master.test_data)
    if file.functions:
        files[f"test_{id}.py"] = file.text(path.name).encode()

    code += [node for test in tests for node in test.statements]
    code += [node for name in modules for node in ast.parse(given[name]).body]
    own = {Path(name).parts[0].removesuffix(".py") for name in [*modules, *master.test_data]}
    return ImportedMaster(
        files=files,
        solution=f"{folder}{id}.ipynb",
        tasks=tasks,
        data=[] if modules else sorted(given),
        imports=sorted(packages_needed(code) - own - _TOOLS),
        has_tests=bool(file.functions),
        notes=master.notes,
    )


def _tasks(master: Master, names: NotebookNames, file: PytestFile) -> list[dict[str, Any]]:
    """In the order in which students come to them."""
    tasks: list[tuple[int, dict[str, Any]]] = []
    by_target: dict[str, dict[str, Any]] = {}
    for question in master.questions:
        if question.manual_points is not None:
            manual = {"id": question.name, "points": question.manual_points, "manual": True}
            tasks.append((question.position - 1, manual))
            continue
        read = {name for test in question.tests for name in names_needed(test.statements)}
        read |= {name for test in question.tests for name in _names_in_text(test)}
        found = names.last_written(read, question.position)
        if found is None:
            if any(test.points for test in question.tests):
                raise master.error(
                    question.tests[0].number,
                    "this test has points, but reads nothing that the notebook defines.",
                )
            master.notes.append(
                f"The test in cell {question.tests[0].number}: it has no points and tests no answer."
            )
            continue
        target, position = found
        if target not in by_target:
            by_target[target] = {"id": question.name or target, "points": 0, "target": target}
            tasks.append((position, by_target[target]))
        elif question.name:
            master.notes.append(
                f"{question.name} as a task of its own. It tests `{target}`, so its tests and points "
                f"went to {by_target[target]['id']}."
            )
        task = by_target[target]
        for test in _as_marked(question):
            file.add(task["id"], test)
            task["points"] += test.points
        _note_later_changes(master, names, question, read)
    return [_tidied(task) for _, task in sorted(tasks, key=lambda placed: placed[0])]


def _names_in_text(test: CellTest) -> set[str]:
    """A test that is given the notebook's globals reads them as `env["name"]`."""
    nodes = (node for statement in test.statements for node in ast.walk(statement))
    keys = (
        node.slice for node in nodes if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "env"
    )
    return {str(key.value) for key in keys if isinstance(key, ast.Constant)}


def _as_marked(question: MasterQuestion) -> list[CellTest]:
    """For all or nothing, the points go to one more test that holds all the others."""
    if not question.is_all_or_nothing or len(question.tests) == 1:
        return question.tests
    whole = CellTest(
        name=f"{question.name}_all",
        number=question.tests[0].number,
        statements=[node for test in question.tests for node in test.statements],
        points=sum(test.points for test in question.tests),
        is_hidden=any(test.is_hidden for test in question.tests),
        rule="The points need every test of this question to pass.",
    )
    return [*(dataclasses.replace(test, points=0) for test in question.tests if not test.is_hidden), whole]


def _note_later_changes(
    master: Master, names: NotebookNames, question: MasterQuestion, read: set[str]
) -> None:
    for statement in names.statements:
        changed = [name for name in statement.writes if name in read & names.defined]
        if changed and statement.position >= question.position:
            master.notes.append(
                f"Running the test in cell {question.tests[0].number} where it stands. Tests run after the "
                f"last cell, and cell {master.numbers[statement.position]} changes `{changed[0]}`, which it "
                "reads. Give the later value another name."
            )
            return


def _tidied(task: dict[str, Any]) -> dict[str, Any]:
    points = round(task["points"], 6)
    task["points"] = int(points) if points == int(points) else points
    if task.get("target") == task["id"]:
        del task["target"]
    return task
