"""Writing a master's tests as one plain pytest file."""

import ast
import copy
import textwrap
from fractions import Fraction

from grader.scaffold.masters.master import CellTest
from grader.scaffold.masters.names import NotebookNames, names_deleted, names_needed
from grader.source.statements import Import, names_bound

_MODULE = "notebook"  # what a test that changes the student's names calls their module
_FROM_NOSE = ["assert_equal", "assert_not_equal", "assert_almost_equal", "assert_true", "assert_false"]
_FROM_NOSE += ["assert_in", "assert_is_instance", "assert_raises"]


class PytestFile:
    def __init__(self, assignment: str, names: NotebookNames) -> None:
        self.assignment, self.names = assignment, names
        self.imports = {"import pytest"}
        self.functions: dict[str, str] = {}

    def add(self, task: str, test: CellTest) -> None:
        statements = [new for node in test.statements for new in _without_nose(node)]
        self.imports.update(ast.unparse(node) for node in statements if _is_star_import(node))
        statements = [node for node in statements if not _is_star_import(node)]
        needed = names_needed(statements)
        self.import_libraries(needed - self.names.defined)

        marks = [f'task("{task}")', f"points({_number(test.points)})"]
        if test.is_hidden:
            marks.append("hidden")
        lines = []
        if test.rule:  # as a docstring
            lines.append(ast.unparse(ast.Module([ast.Expr(ast.Constant(test.rule.strip()))], [])))
        changed, students = self.changed_by(test), needed & self.names.defined
        if changed or _names_the_module(statements):
            marks.append("inside")
            lines += [f"import {self.assignment} as {_MODULE}", ""]
            in_module = _InModule(self.assignment, changed | students)
            statements = [in_module.visit(node) for node in copy.deepcopy(statements)]
        elif students:
            lines += [f"from {self.assignment} import {', '.join(sorted(students))}", ""]
        lines += [ast.unparse(node) for node in statements] or ["pass"]

        name = f"test_{test.name.removeprefix('test_')}"
        while name in self.functions:
            name += "_"
        heading = [f"@pytest.mark.{mark}" for mark in marks]
        heading.append(f"def {name}({'capsys' if 'capsys' in needed else ''}):")
        self.functions[name] = "\n".join([*heading, textwrap.indent("\n".join(lines), "    ")])

    def import_libraries(self, needed: set[str]) -> None:
        """As the notebook does, one name a line, so that the kit gets only those of the public tests."""
        for node in self.names.imports:
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                if alias.name == "*" or needed.intersection(names_bound(single)):
                    self.imports.update(map(ast.unparse, _without_nose(single)))

    def changed_by(self, test: CellTest) -> set[str]:
        """The notebook's names that it replaces or deletes, to see what the student's functions do then."""
        if not test.can_change_notebook:
            return set()
        touched = {name for node in test.statements for name in (*names_bound(node), *names_deleted(node))}
        imported = {
            name for node in test.statements if isinstance(node, Import) for name in names_bound(node)
        }
        return (touched - imported) & self.names.read_by_functions

    def text(self, source: str) -> str:
        imports = sorted(self.imports, key=lambda line: (not line.startswith("import"), " = " in line, line))
        parts = [f'"""The tests of {source}."""\n\n' + "\n".join(imports), *self.functions.values()]
        return "\n\n\n".join(parts) + "\n"


class _InModule(ast.NodeTransformer):
    """Has a test do to the student's module what, in a cell, it did to the notebook's globals."""

    def __init__(self, assignment: str, names: set[str]) -> None:
        self.assignment, self.names = assignment, names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Attribute(ast.Name(_MODULE), node.id, node.ctx) if node.id in self.names else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        self.visit_scope(node, parameters | {name for each in node.body for name in names_bound(each)})
        if node.name not in self.names:
            return node
        assignment = ast.parse(f"{_MODULE}.{node.name} = {node.name}").body
        return ast.Module([node, *assignment], [])  # type: ignore[return-value]

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        self.visit_scope(node, {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)})
        return node

    def visit_scope(self, node: ast.AST, local: set[str]) -> None:
        _InModule(self.assignment, self.names - local).generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node) == "globals()":
            return ast.parse(f"vars({_MODULE})", mode="eval").body
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, str) and node.value.startswith("__main__."):  # as in `patch("__main__.f")`
            return ast.Constant(self.assignment + node.value.removeprefix("__main__"))
        return node


def _names_the_module(statements: list[ast.stmt]) -> bool:
    return any(words in ast.unparse(node) for node in statements for words in ("globals()", "'__main__."))


def _is_star_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _without_nose(node: ast.stmt) -> list[ast.stmt]:
    """nose no longer installs. Its `assert_equal` and the rest were unittest's methods under other names."""
    if not (isinstance(node, ast.ImportFrom) and node.module == "nose.tools"):
        return [node]
    lines = ["import unittest"]
    for alias in map(ast.alias, _FROM_NOSE) if _is_star_import(node) else node.names:
        name = {"ok_": "assert_true", "eq_": "assert_equal"}.get(alias.name, alias.name)
        method = "assert" + name.removeprefix("assert").replace("equals", "equal").title().replace("_", "")
        lines.append(f"{alias.asname or alias.name} = unittest.TestCase().{method}")
    return ast.parse("\n".join(lines)).body


def _number(points: float) -> str:
    """A third of a point is written as 1 / 3."""
    if round(points, 6) == points:
        return f"{points:g}"
    fraction = Fraction(points).limit_denominator(10_000)
    return f"{fraction.numerator} / {fraction.denominator}"
