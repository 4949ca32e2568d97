"""Where each name that a test reads comes from."""

import ast
from dataclasses import dataclass
from typing import NamedTuple

from grader.scaffold.masters.master import CellTest, Master
from grader.source.dependencies import globals_read
from grader.source.gaps import MarkerError, find_gaps
from grader.source.statements import Definition, Import, names_bound, names_changed
from grader.source.text import lines_of


@dataclass
class Statement:
    node: ast.stmt
    position: int  # of its cell in the solution
    is_answer: bool  # students write all of it, or a part

    @property
    def writes(self) -> list[str]:
        return [*names_bound(self.node), *sorted(names_changed(self.node))]


class NotebookNames:
    """Those of the solution's top level."""

    def __init__(self, master: Master) -> None:
        self.statements: list[Statement] = []
        for position, (number, cell) in enumerate(zip(master.numbers, master.cells, strict=True)):
            if cell["cell_type"] != "code":
                continue
            try:
                in_gaps = {line for gap in find_gaps(cell["source"].split("\n")) for line in gap.lines}
            except MarkerError as error:
                raise master.error(number, str(error)) from None
            for node in master.parse(number, cell["source"]):
                self.statements.append(Statement(node, position, not in_gaps.isdisjoint(lines_of(node))))
        nodes = [statement.node for statement in self.statements]
        self.imports = [node for node in nodes if isinstance(node, Import)]
        # What a test has to take from the student's notebook. It imports libraries for itself.
        self.defined = {name for node in nodes if not isinstance(node, Import) for name in names_bound(node)}
        self.read_by_functions = {
            name for node in nodes if isinstance(node, Definition) for name in globals_read(node)
        }

    def last_written(self, names: set[str], before: int) -> tuple[str, int] | None:
        """Of these, the last answer, or else the last name that is given, with its cell's position."""
        earlier = [statement for statement in self.statements if statement.position < before]
        answers = [statement for statement in earlier if statement.is_answer]
        for statement in [*reversed(answers), *reversed(earlier)]:
            for name in statement.writes:
                if name in names and name in self.defined:
                    return name, statement.position
        return None


def names_needed(statements: list[ast.stmt]) -> set[str]:
    """Those that the statements read or delete before they have bound them."""
    needed: set[str] = set()
    bound: set[str] = set()
    for node in statements:
        needed |= (globals_read(node) | names_deleted(node)) - bound - _bound_on_the_way(node)
        bound.update(names_bound(node))
    return needed


def names_deleted(node: ast.stmt) -> set[str]:
    return {
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Del)
    }


def _bound_on_the_way(node: ast.stmt) -> set[str]:
    """In a loop or another block, the names that are assigned above the line where they are first read."""
    if not hasattr(node, "body"):
        return set()
    uses = sorted((each for each in ast.walk(node) if isinstance(each, ast.Name)), key=lambda use: use.lineno)
    updated = {
        name
        for each in ast.walk(node)
        if isinstance(each, ast.AugAssign)
        for name in names_bound(each.target)
    }
    found = set()
    for name in set(names_bound(node)) - updated:
        own = [use for use in uses if use.id == name]
        if all(isinstance(use.ctx, ast.Store) for use in own if use.lineno == own[0].lineno):
            found.add(name)
    return found


class _Step(NamedTuple):
    number: int  # of its cell in the master
    node: ast.stmt
    writes: set[str]
    is_repeated: bool  # by a test that needs it. Otherwise the student's notebook has the value
    is_hidden: bool = False


def make_self_contained(master: Master, names: NotebookNames) -> None:
    """In a master, a test sees what the cells above it left. Here it runs after the notebook's last cell.

    So each test first repeats the statements whose results it reads and would not find there: those of
    earlier test cells, and given ones whose variable a later cell changes.
    """
    steps = _steps(master, names)
    for test in (test for question in master.questions for test in question.tests):
        repeated = _needed_by(test, [step for step in steps if step.number < test.number])
        test.statements = [step.node for step in repeated] + test.statements
        if not test.is_hidden and any(step.is_hidden for step in repeated):
            test.is_hidden = True
            master.notes.append(
                f"Showing students the test in cell {test.number}, since it uses what hidden tests make."
            )


def _steps(master: Master, names: NotebookNames) -> list[_Step]:
    """In the master's order."""
    steps = []
    # A test that replaces a function puts it back.
    functions = {each.node.name for each in names.statements if isinstance(each.node, Definition)}
    for question in master.questions:
        if question.tests and question.tests[-1].can_change_notebook:
            first, whole = question.tests[0], question.tests[-1]
            public = [] if first.is_hidden else list(map(ast.dump, first.statements))
            for node in whole.statements:
                is_hidden = ast.dump(node) not in public and not isinstance(node, Import)
                writes = {*names_bound(node), *names_changed(node)} - functions
                steps.append(_Step(whole.number, node, writes, True, is_hidden))
    test_cells = {step.number for step in steps}
    made_by_tests = {name for step in steps if not isinstance(step.node, Import) for name in step.writes}
    for at, statement in enumerate(names.statements):
        number, node, writes = master.numbers[statement.position], statement.node, set(statement.writes)
        is_lost = any(writes.intersection(later.writes) for later in names.statements[at + 1 :])
        is_lost = is_lost or bool(made_by_tests & names_needed([node]))
        is_given = not (statement.is_answer or isinstance(node, Definition | Import))
        if number not in test_cells:
            steps.append(_Step(number, node, writes, is_given and is_lost))
    return sorted(steps, key=lambda step: step.number)


def _needed_by(test: CellTest, earlier: list[_Step]) -> list[_Step]:
    """Each name is followed back to the last statement that gave it a value."""
    needed, repeated = names_needed(test.statements), []
    for step in reversed(earlier):
        if needed.isdisjoint(step.writes):
            continue
        if step.is_repeated:
            repeated.append(step)
            needed = (needed - set(names_bound(step.node))) | names_needed([step.node])
        else:
            needed -= step.writes
    return repeated[::-1]
