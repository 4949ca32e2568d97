"""The pytest files that students get: the public tests and what those need."""

import ast
import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from grader.grading.suite import Suite
from grader.pytests import pytest_files

if TYPE_CHECKING:  # pytest is imported only for a course that has tests
    from grader.pytests.excerpts import FilePart


class PublicTests:
    def __init__(self, suite: Suite) -> None:
        self.files: dict[str, bytes] = {}  # by path within reference/
        self.hidden: dict[str, list[str]] = {}  # by test, the lines that only hidden tests have
        if not pytest_files(suite.code.folder):
            return
        from grader.kit.release.hidden_rows import refuse_hidden_rows

        tests = suite.tests
        refuse_hidden_rows(suite.code, tests)
        folder, files, public = suite.code.folder, tests.prepared.files, tests.prepared.public_parts
        found = {name: text.encode() for name, text in files.excerpts(public).items()}
        found |= {name: (folder / name).read_bytes() for name in files.data_files(public)}
        for name, content in found.items():
            self.files[(folder / name).relative_to(suite.course.reference).as_posix()] = content
        public_lines = set(_lines(public))
        for check in tests.checks:
            if check.hidden and not check.is_half:
                needed = tests.of(check).needed
                self.hidden[check.name] = [line for line in _lines(needed) if line not in public_lines]


public_tests = functools.cache(PublicTests)


def _lines(parts: Iterable["FilePart"]) -> Iterator[str]:
    """Of the test functions among them."""
    for node in (part.node for part in parts):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test"):
            cases = [
                each for each in node.decorator_list if isinstance(each, ast.Call) and len(each.args) > 1
            ]
            body = node.body[1:] if ast.get_docstring(node) else node.body
            for part in [*cases, *body]:
                yield from ast.unparse(part).splitlines()
