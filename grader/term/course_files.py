"""Telling a course's code from its rules and hints, so that rewording them runs no submission again."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.bank.sources import files_digest
from grader.course.location import Course
from grader.files import digest


@dataclass
class CourseFile:
    code: str  # a digest of it, less its comments and its texts
    texts: list[str] = field(default_factory=list)  # its docstrings, rules and hints, in order
    imports: set[str] = field(default_factory=set)  # each word that may name a module


def read_course_file(course: Course, path: Path, rules: Collection[str]) -> CourseFile:
    try:
        tree = ast.parse(path.read_bytes()) if path.suffix == ".py" else None
    except (SyntaxError, ValueError):
        tree = None
    if tree is None:
        return CourseFile(files_digest(course, [path]))
    texts, nodes = [], list(ast.walk(tree))
    for constant in dict.fromkeys(_prose(nodes, rules)):
        texts.append(" ".join(str(constant.value).split()))
        constant.value = ""
    return CourseFile(digest([ast.dump(tree, annotate_fields=False)]), texts, set(_imports(nodes)))


def _imports(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = getattr(node, "module", None) or ""
            yield from module.split(".")
            if module.rpartition(".")[2] in ("", "checks", "mistakes"):  # else they are a module's members
                yield from (word for alias in node.names for word in alias.name.split("."))


def _prose(nodes: list[ast.AST], rules: Collection[str]) -> Iterator[ast.Constant]:
    for node in nodes:
        found: list[ast.AST] = []
        if isinstance(node, ast.Expr):
            found = [node.value]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "Mistake":
            found = [*node.args[2:3], *(each.value for each in node.keywords if each.arg == "explanation")]
        elif isinstance(node, ast.Constant) and node.value in rules:
            found = [node]
        for each in found:
            if isinstance(each, ast.Constant) and isinstance(each.value, str):
                yield each
