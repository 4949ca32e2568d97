"""Reading a master notebook of otter-grader, in which raw cells open and close each block."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from grader.errors import UsageError
from grader.kit.answer_cells import as_id
from grader.scaffold.masters.master import Cell, CellTest, Master, MasterQuestion, stored_output
from grader.source.notebook import without_kit_lines

_BOUNDARY = re.compile(r"\s*#\s+(?:(BEGIN|END)\s+(QUESTION|PROMPT|SOLUTION|TESTS)|ASSIGNMENT\s+CONFIG)", re.I)
_FENCED = re.compile(r"^```otter *\n(.*?)\n``` *$", re.MULTILINE | re.DOTALL)
_OLD_FORMAT = re.compile(r"^```\s*\nBEGIN (QUESTION|ASSIGNMENT)", re.MULTILINE)
_IGNORED_CELL = re.compile(r"\s*#+\s*IGNORE\s*#*\s*(\n|$)", re.IGNORECASE)
_IGNORED_LINES = re.compile(
    r"^[ \t]*# *BEGIN IGNORE(?s:.*?)# END IGNORE *\n?|^.*# IGNORE *(\n|$)", re.MULTILINE
)
_PLUGIN = re.compile(r"^.*# *BEGIN PLUGIN(?s:.*?)# *END PLUGIN *\n?", re.MULTILINE)
_CLIENT = re.compile(r"^(?:import otter|grader = otter\.Notebook\(.*\)) *$\n?", re.MULTILINE)
_SEED = re.compile(r" *# SEED *$", re.MULTILINE)
_TEST_CONFIG = re.compile(r".*# *BEGIN TEST CONFIG *\n((?s:.*?))^.*# *END TEST CONFIG.*", re.I | re.M)
# These say only how otter runs and what its client shows, so they have nothing to do with a mark.
_PLUMBING = {"name", "config_file", "run_tests", "init_cell", "check_all_cell", "tests", "runs_on"}
_PLUMBING |= {"strip_solutions_from_all_cells", "suppress_no_tests_warning", "check_cell"}


@dataclass
class _OpenQuestion:
    number: int
    config: dict[str, Any]
    tests: list[CellTest] = field(default_factory=list)
    own_points: list[float | None] = field(default_factory=list)  # of each test, if it states any
    prompt: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # the text cells of its solution
    is_labelled: bool = False  # a cell has been made the place for its manual answer

    @property
    def id(self) -> str:
        return as_id(str(self.config["name"]))


def is_otter(cells: list[Cell]) -> bool:
    return any(_is_boundary(cell) or _OLD_FORMAT.search(cell["source"]) for _, cell in _unfenced(cells))


def read_otter(path: Path, cells: list[Cell]) -> Master:
    reader = _Reader(Master(path))
    for number, cell in _unfenced(cells):
        reader.read(number, cell)
    if reader.blocks:
        raise UsageError(f"{path} lacks a cell `# END {reader.blocks[-1]}`.")
    if reader.congratulating:
        reader.master.notes.append(f"The success_message in cell {', '.join(reader.congratulating)}.")
    return reader.master


def _is_boundary(cell: Cell) -> bool:
    return cell["cell_type"] == "raw" and bool(_BOUNDARY.match(cell["source"]))


def _unfenced(cells: list[Cell]) -> Iterator[tuple[int, Cell]]:
    """Where there are no raw cells, as on Colab, an `otter` code block in a text cell stands for one."""
    for number, cell in enumerate(cells, 1):
        pieces = _FENCED.split(cell["source"]) if cell["cell_type"] == "markdown" else [cell["source"]]
        for at, piece in enumerate(pieces):
            if at % 2:
                yield number, {"cell_type": "raw", "source": piece}
            elif piece.strip():
                yield number, {**cell, "source": piece.strip("\n")}


class _Reader:
    def __init__(self, master: Master) -> None:
        self.master = master
        self.blocks: list[str] = []  # that are open
        self.question = _OpenQuestion(0, {})
        self.tests_are_functions = False
        self.congratulating: list[str] = []  # the cells that have a success_message

    def read(self, number: int, cell: Cell) -> None:
        if _OLD_FORMAT.search(cell["source"]):
            raise self.master.error(
                number,
                "this is the format of otter 3 and before. Convert it to otter's present format first.",
            )
        if _IGNORED_CELL.match(cell["source"]):
            return
        if _is_boundary(cell):
            self.read_boundary(number, cell["source"])
        elif self.blocks[-1:] == ["TESTS"]:
            if cell["cell_type"] == "code":
                self.read_test(number, cell)
        else:
            self.read_content(number, cell)

    def read_boundary(self, number: int, source: str) -> None:
        boundary = _BOUNDARY.match(source)
        assert boundary
        if not boundary[1]:
            self.read_config(self.settings(number, source))
            return
        block = boundary[2].upper()
        if boundary[1].upper() == "END":
            if self.blocks[-1:] != [block]:
                raise self.master.error(number, f"`# END {block}` does not close the block that is open.")
            self.blocks.pop()
            if block == "QUESTION":
                self.close_question()
            return
        if self.blocks != ([] if block == "QUESTION" else ["QUESTION"]):
            raise self.master.error(number, f"`# BEGIN {block}` cannot stand here. Is an END cell missing?")
        self.blocks.append(block)
        if block == "QUESTION":
            self.question = _OpenQuestion(number, self.settings(number, source))
            if "name" not in self.question.config:
                raise self.master.error(number, "this question has no `name`.")

    def settings(self, number: int, text: str) -> dict[str, Any]:
        try:
            settings = yaml.safe_load(text) or {}
        except yaml.YAMLError:
            settings = None
        if not isinstance(settings, dict):
            raise self.master.error(number, "its settings are not YAML keys with values.")
        return settings

    def read_config(self, config: dict[str, Any]) -> None:
        master = self.master
        if config.get("config_file"):
            shared = (master.path.parent / config["config_file"]).read_text(encoding="utf-8-sig")
            config = self.settings(1, shared) | config
        self.tests_are_functions = (config.get("tests") or {}).get("ok_format") is False
        master.data += [*(config.pop("files", None) or []), *(config.pop("student_files", None) or [])]
        master.test_data += config.pop("autograder_files", None) or []
        names = []
        for key, value in config.items():
            if key == "generate" and isinstance(value, dict):
                names += [f"generate.{inner}" for inner in value if value[inner] is not False]
            elif value and key not in _PLUMBING and key != "generate":
                names.append(key)
        if names:
            master.notes.append(f"These settings of the assignment config: {', '.join(names)}.")
        if "seed" in names or "generate.seed" in names:
            master.notes.append(
                "Seeding before each cell. A notebook runs with the seeds that it sets itself, so students "
                "get the master's seed, and a notebook that otter released with another may fail its tests."
            )

    def read_content(self, number: int, cell: Cell) -> None:
        master, question, kind = self.master, self.question, cell["cell_type"]
        source = _IGNORED_LINES.sub("", cell["source"])
        block = self.blocks[-1] if self.blocks else ""
        is_manual = bool(block and question.config.get("manual"))
        if kind != "code":
            if block == "SOLUTION" and "otter_include" not in cell.get("metadata", {}).get("tags", []):
                question.written.append(re.sub(r"(?m)^.*\b(BEGIN|END) SOLUTION\b.*$", "", source))
            elif block == "PROMPT" and is_manual:
                question.prompt.append(source)
            else:
                master.add_cell(number, kind, source, cell)
            return
        if _PLUGIN.search(source):
            master.notes.append(f"The call of a plugin in cell {number}.")
        if _SEED.search(source):
            master.notes.append(f"Hiding the `# SEED` line of cell {number}: students get that line too.")
        source = without_kit_lines(_SEED.sub("", _PLUGIN.sub("", _CLIENT.sub("", source))))
        if not source.strip():
            return
        if is_manual and block in ("PROMPT", "SOLUTION") and not question.is_labelled:
            source, question.is_labelled = f"# answer: {question.id}\n{source}", True
        master.add_cell(number, kind, source)

    def read_test(self, number: int, cell: Cell) -> None:
        master, question, source = self.master, self.question, _IGNORED_LINES.sub("", cell["source"])
        is_hidden = bool(re.match(r"\s*#.*\bhidden\b", source, re.IGNORECASE))
        config = {}
        heading = _TEST_CONFIG.match(source)
        if heading:
            config, source = self.settings(number, heading[1]), source[heading.end() :]
        name = f"{question.id}_{len(question.tests) + 1}"
        test = CellTest(name, number, master.parse(number, source), 0, bool(config.get("hidden", is_hidden)))
        is_function_alone = [type(node) for node in test.statements] == [ast.FunctionDef]
        if self.tests_are_functions or is_function_alone:
            if not (test.statements and isinstance(test.statements[0], ast.FunctionDef)):
                raise master.error(number, "with `ok_format: false`, a test cell starts with a function.")
            function = test.statements[0]
            test.rule = ast.get_docstring(function) or ""
            test.statements = function.body[1:] if test.rule else function.body
            if "env" in [parameter.arg for parameter in function.args.args]:
                test.statements.insert(0, ast.parse("env = globals()").body[0])
        else:
            test.is_doctest, test.output = True, stored_output(cell)
        if config.get("failure_message") and not test.is_hidden:
            test.rule = str(config["failure_message"])
        elif config.get("failure_message"):
            master.notes.append(f"The failure_message of cell {number}, since its test is hidden.")
        if config.get("success_message"):
            self.congratulating.append(str(number))
        question.tests.append(test)
        question.own_points.append(config.get("points"))

    def close_question(self) -> None:
        master, question, config = self.master, self.question, self.question.config
        made = MasterQuestion(question.id, 0, question.tests, None, bool(config.get("all_or_nothing")))
        if config.get("manual") and question.tests:
            raise master.error(
                question.number, "this question is manual and has tests. Make it two questions, one of each."
            )
        if config.get("manual"):
            made.manual_points = float(config.get("points") or 0)
            if config.get("points") is None:
                master.notes.append(
                    f"Points for the manual question {question.id}, since the master gives none. "
                    "Set them in assignments.yaml."
                )
            if question.written or question.prompt or not question.is_labelled:
                answer, prompt = "\n\n".join(question.written), "\n\n".join(question.prompt)
                master.add_written_answer(question.number, question.id, answer, prompt)
        elif question.tests:
            for test, points in zip(question.tests, self.points_of_tests(), strict=True):
                test.points = points
        else:
            master.notes.append(f"Question {question.id}, which has no tests and is not manual.")
            return
        made.position = len(master.cells)
        master.questions.append(made)

    def points_of_tests(self) -> list[float]:
        """Tests that state no points share the rest of the question's, which is 1 by default."""
        total: Any = self.question.config.get("points")
        own = self.question.own_points
        if isinstance(total, dict):
            total = total.get("each", 1) * len(own)
        elif isinstance(total, list):
            if len(total) != len(own):
                raise self.master.error(
                    self.question.number, f"it lists points for other than {len(own)} tests."
                )
            own = list(total)
            total = None
        if not all(isinstance(points, int | float | None) for points in [total, *own]):
            raise self.master.error(self.question.number, "the points of it or of a test are not a number.")
        stated = sum(points or 0 for points in own)
        if total is None:
            total = stated or 1
        if stated > total + 1e-9:
            raise self.master.error(self.question.number, "its tests have more points than it has.")
        return [(total - stated) / own.count(None) if points is None else points for points in own]
