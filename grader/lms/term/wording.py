"""Telling a course's rules and hints from its code, so that rewording them runs no submission again."""

import ast
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from grader.course.bank.format import Bank
from grader.files import digest
from grader.result import AssignmentResult

_OPENING = 15  # letters by which a text is recognised where it was not quoted whole


def code_and_texts(path: Path, rules: Collection[str]) -> tuple[str, list[str]]:
    """A digest of a Python file less its comments, docstrings, rules and hints; and those texts, in order."""
    source = path.read_bytes()
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return digest([source]), []
    texts = []
    for constant in dict.fromkeys(_prose(tree, rules)):
        texts.append(" ".join(str(constant.value).split()))
        constant.value = ""
    return digest([ast.dump(tree, annotate_fields=False)]), texts


def _prose(tree: ast.AST, rules: Collection[str]) -> Iterator[ast.Constant]:
    for node in ast.walk(tree):
        found: list[ast.AST] = []
        if isinstance(node, ast.Expr):
            found = [node.value]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "Mistake":
            found = [*node.args[2:3], *(each.value for each in node.keywords if each.arg == "explanation")]
        elif isinstance(node, ast.Constant) and node.value in rules:
            found = [node]
        yield from (each for each in found if isinstance(each, ast.Constant) and isinstance(each.value, str))


def reword(result: AssignmentResult, bank: Bank, changes: Sequence[tuple[str, str]]) -> bool:
    """`changes` pairs each old text with its new one. False if a hint is in doubt, and the code must run."""
    rules = {(id, check.id): check.rule for id, task in bank.tasks.items() for check in task.checks}
    for task in result.tasks:
        for check in task.checks:
            check.rule = rules.get((task.id, check.id), check.rule)
        if hint := " ".join((task.diagnosis or "").split()):
            old = max((old for old, _ in changes if old and hint.startswith(old)), key=len, default="")
            news = {new for each, new in changes if old and each == old}
            if len(news) == 1:
                task.diagnosis = task.diagnosis if news == {old} else news.pop() + hint.removeprefix(old)
            elif any(each != new and each[:_OPENING] in hint for each, new in changes):
                return False
    return True
