"""The pytest files that students get: the public tests and what those need."""

import ast
import functools
import inspect
import textwrap
from collections.abc import Iterator

from grader.grading.suite import Suite
from grader.pytests import pytest_files


class PublicTests:
    def __init__(self, suite: Suite) -> None:
        self.files: dict[str, bytes] = {}  # by path within reference/
        self.hidden: dict[str, list[str]] = {}  # by test, the lines that only hidden tests have
        if not pytest_files(suite.code.folder):
            return
        from grader.pytests.excerpts import Excerpts
        from grader.pytests.loading import open_session, tests_of

        session = open_session(suite.code, suite.bank.shared)
        tests = tests_of(session, suite.assignment)
        excerpts = Excerpts(session, (item for test in tests if not test.is_hidden for item in test.items))
        found = {path: text.encode() for path, text in excerpts.sources().items()}
        found |= {path: path.read_bytes() for path in excerpts.data_files()}
        self.files = {path.relative_to(suite.course.reference).as_posix(): found[path] for path in found}
        public = {line for test in tests if not test.is_hidden for line in _lines(test.function)}
        for test in (test for test in tests if test.is_hidden):
            self.hidden[test.name] = [line for line in _lines(test.function) if line not in public]


public_tests = functools.cache(PublicTests)


def _lines(function: object) -> Iterator[str]:
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body  # type: ignore[arg-type]
    assert isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    cases = [each for each in node.decorator_list if isinstance(each, ast.Call) and len(each.args) > 1]
    for part in [*cases, *node.body[bool(ast.get_docstring(node)) :]]:
        yield from ast.unparse(part).splitlines()
