"""Rows that only hidden tests use, in a table or data file that a kit needs for a public test.

A statement or a file goes into a kit whole. To see which of its rows a test uses, the test is run on the
solution, and the values that it passes to the solution or compares are collected.
"""

import ast
import re
import sys
import types
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from grader.course.bank.from_tests.collecting import beside_solution
from grader.course.code import CourseCode
from grader.course.pytest_files import BankTests
from grader.data import wire
from grader.errors import UsageError
from grader.pytests.comparisons import COMPARISONS, values_in
from grader.pytests.outcomes import quietly
from grader.pytests.prepared import PreparedTest, PreparedTests

Values = set[str | float]  # the texts and numbers in a row, or that a test handles
Rows = list[tuple[int, Values]]  # of a table, each with its line
_MAX_VALUES = 100_000  # that are looked at in one array


def refuse_hidden_rows(code: CourseCode, tests: BankTests) -> None:
    public = {check.name for check in tests.checks if not check.hidden}
    # The hidden half of a drawn test is in no file.
    checks = [check for check in tests.checks if not (check.hidden and check.name in public)]
    cases = {check.name: [case.arguments for case in check.cases] for check in checks}
    prepared = {check.name: tests.of(check) for check in checks}
    shared = {
        name: list(_shared_tables(prepared[name], tests.prepared)) for name in cases if name not in public
    }
    if not any(shared.values()):
        return
    seen = [values for name in public for values in _handled(code, prepared[name], cases[name])]
    for name, tables in shared.items():
        secret = list(_handled(code, prepared[name], cases[name])) if tables else []
        for file, table in tables:
            for line, row in table:
                # A row that no public test uses is a case, and not a setting, if they do use its neighbours.
                is_hidden = _most_used(row, secret) > max(_most_used(row, seen), len(row) / 2)
                if is_hidden and any(_most_used(other, seen) > len(other) / 2 for _, other in table):
                    raise UsageError(
                        f"No kit was written, since it would give secrets away. {code.folder / file}, line "
                        f"{line}, has values that only the hidden test {name} uses, and a public test needs "
                        "what is around them. Move them to a variable or a file of their own."
                    )


def _most_used(row: Values, handled: list[Values]) -> int:
    """How many of the row's values one case handles, at most."""
    return max((len(row & values) for values in handled), default=0)


def _shared_tables(test: PreparedTest, tests: PreparedTests) -> Iterator[tuple[str, Rows]]:
    """Those that it needs and that a kit has, each with its file."""
    files, public = tests.files, tests.public_parts
    for part in public.intersection(test.needed):
        for node in part.nodes:
            rows = node.values if isinstance(node, ast.Dict) else getattr(node, "elts", [])
            if len(rows) > 1:
                yield part.file, [(row.lineno, _literals(row)) for row in rows]
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and "\n" in node.value.strip():
                yield part.file, _rows_of(node.value, node.lineno)
    for name in set(tests.own_data(public)).intersection(tests.own_data(test.needed)):
        yield name, _rows_of((files.folder / name).read_text(errors="replace"), 1)


def _literals(row: ast.expr) -> Values:
    return _values([node.value for node in ast.walk(row) if isinstance(node, ast.Constant)])


def _rows_of(text: str, first_line: int) -> Rows:
    """Of CSV, JSON and the like."""
    rows = []
    for line, row in enumerate(text.splitlines(), first_line):
        cells = re.split(r"""\s*[,;\t\[\]{}:"']\s*""", row.strip())
        rows.append((line, _values([cell for cell in cells if cell])))
    return rows


def _values(value: Any) -> Values:
    """Without their signs, as source has them. A number counts as one even in a string."""
    if isinstance(value, bool):
        return set()
    if isinstance(value, str | int | float | np.number):
        try:
            return {abs(float(value))}
        except (ValueError, OverflowError):
            return {str(value)}
    if isinstance(value, Mapping):
        return _values([*value.keys(), *value.values()])
    if hasattr(value, "__array__"):
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)  # it may be a tensor
        return _values(array.ravel()[:_MAX_VALUES].tolist())
    if isinstance(value, list | tuple | set | frozenset):
        return set().union(*map(_values, value))
    return set()


def _handled(code: CourseCode, test: PreparedTest, cases: list[bytes]) -> Iterator[Values]:
    """For each case, what the test's code passes to the solution, and what it compares."""
    running = beside_solution(code, test.compiled, keeps_claims=True)
    values: list[Any] = []

    def note_call(frame: types.FrameType, *_: object) -> None:
        is_solutions = Path(frame.f_code.co_filename).is_relative_to(code.folder)
        is_from_test = frame.f_back and COMPARISONS in frame.f_back.f_globals
        if is_solutions and is_from_test and COMPARISONS not in frame.f_globals:
            values.append(_values(list(frame.f_locals.values())))

    for case in cases:
        values.clear()
        tracer = sys.gettrace()
        with quietly(code.folder):
            sys.settrace(note_call)
            try:
                running.run(case)
            finally:
                sys.settrace(tracer)
            parameters = getattr(running.item_for(wire.decode_case(case)), "callspec", None)
        compared = [values_in(claim) for claim in running.comparisons.claims]
        yield _values([values, compared, list(parameters.params.values()) if parameters else []])
