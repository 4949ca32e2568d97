"""Turning a test that otter passes for showing the right output into one that asserts."""

import ast
import builtins
import contextlib
import io
import re
from typing import Any

from grader.loader.notebook_tools import BUILTINS
from grader.scaffold.masters.master import CellTest, Master, Output
from grader.scaffold.running import running_in

# NumPy 2 writes its scalars so, and a right answer may as well be Python's own.
_NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:float|u?int)\d+\(([^()]*)\)|str_\(('[^']*')\))")


def assert_outputs(master: Master) -> None:
    doctests = [test for question in master.questions for test in question.tests if test.is_doctest]
    never_run = [test for test in doctests if test.output is None]
    if never_run:
        _run(master, never_run)
    for test in doctests:
        assert test.output
        last = test.statements[-1] if test.statements else None
        if isinstance(last, ast.Expr) and test.output.value is not None:
            test.statements[-1] = _assertion(last.value, test.output.value)
        printed = test.output.printed.strip()
        if printed:
            test.statements += ast.parse(f"assert capsys.readouterr().out.strip() == {printed!r}").body


def _assertion(expression: ast.expr, shown: str) -> ast.stmt:
    """A plain value is compared as a value, and any other by its repr, as otter does."""
    try:
        plain = _NUMPY_SCALAR.sub(lambda scalar: scalar[scalar.lastindex or 0], shown)
        expected = ast.literal_eval(plain)
    except (ValueError, SyntaxError, TypeError):
        return ast.parse(f"assert repr({ast.unparse(expression)}) == {shown!r}").body[0]
    if expected is True and not _is_answer_itself(expression):
        return ast.Assert(expression)
    return ast.Assert(ast.Compare(expression, [ast.Eq()], [ast.parse(plain.strip(), mode="eval").body]))


def _is_answer_itself(expression: ast.expr) -> bool:
    """Such as `is_prime(7)`, of which it is not enough that it counts as true."""
    if isinstance(expression, ast.Call):
        return isinstance(expression.func, ast.Name) and not hasattr(builtins, expression.func.id)
    return not isinstance(expression, ast.Compare)


def _run(master: Master, tests: list[CellTest]) -> None:
    """For a master that was saved without its outputs. Each test runs where it stands in the notebook."""
    steps: dict[int, CellTest | list[ast.stmt]] = {test.number: test for test in tests}
    for number, cell in zip(master.numbers, master.cells, strict=True):
        if cell["cell_type"] == "code":
            steps[number] = master.parse(number, cell["source"])
    scope: dict[str, Any] = {"__name__": "__main__", **BUILTINS}
    with running_in(master.path.parent):
        for number, step in sorted(steps.items()):
            try:
                if isinstance(step, CellTest):
                    step.output = _output_of(step.statements, dict(scope))
                else:
                    _output_of(step, scope)
            except (Exception, SystemExit) as error:
                raise master.error(
                    number,
                    f"it raises {type(error).__name__}: {error}. The notebook was run because some of its "
                    "test cells have no saved output.",
                ) from None


def _output_of(statements: list[ast.stmt], scope: dict[str, Any]) -> Output:
    value = None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for node in statements:
            mode = "eval" if isinstance(node, ast.Expr) else "exec"
            value = eval(compile(ast.unparse(node), "<cell>", mode), scope)
    return Output(printed.getvalue(), None if value is None else repr(value))
