"""In a master, a test sees what the cells above it left. Here it runs after the notebook's last cell.

So each test first repeats the statements whose results it reads and would not find there: those of earlier
test cells, and given ones whose variable a later cell changes.
"""

import ast
from typing import NamedTuple

from grader.scaffold.masters.master import CellTest, Master
from grader.scaffold.masters.names import NotebookNames, names_needed
from grader.source.statements import Definition, Import, names_bound, names_changed


class _Step(NamedTuple):
    number: int  # of its cell in the master
    node: ast.stmt
    writes: set[str]
    is_repeated: bool  # by a test that needs it. Otherwise the student's notebook has the value
    is_hidden: bool = False


def make_self_contained(master: Master, names: NotebookNames) -> None:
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
