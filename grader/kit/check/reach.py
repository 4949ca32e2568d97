"""Which tasks an edit can reach, so that `--watch` runs no other again."""

import ast
import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from grader.files import digest
from grader.grading.suite import Suite
from grader.loader.source_file import names_bound
from grader.source.definitions import names_used

# Code that has these can reach what it does not name.
_DYNAMIC = re.compile(rb"\b(?:globals|vars|eval|exec|__import__|import_module|modules|__main__)\b")


class Reach(NamedTuple):
    """Digests of all that a task can run."""

    code: str
    text: str  # with its comments, and the lines on which it stands


def files_reached(module: str, files: Mapping[str, bytes], modules: list[str]) -> dict[str, bytes]:
    """Without the files of other assignments, unless one of them is named."""
    own = {name: content for name, content in files.items() if name == module or name not in modules}
    others = [name.removesuffix(".py").encode() for name in modules if name != module]
    return dict(files) if any(name in content for name in others for content in own.values()) else own


def code_reached(suite: Suite, files: Mapping[str, bytes], *, may_parse: bool) -> dict[str, Reach]:
    own = suite.assignment.module_file
    content = files.get(own, b"")
    helpers = [part for name in sorted(files) if name != own for part in (name, files[name])]
    try:
        statements = ast.parse(content).body if may_parse else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        statements = []
    imports_itself = re.search(
        rb"(?:import|from) +%b\b" % suite.assignment.id.encode(), b"".join(files.values())
    )
    if not statements or imports_itself or _DYNAMIC.search(content):
        whole = digest([*helpers, content])
        return dict.fromkeys(suite.tasks, Reach(whole, whole))
    lines, dumps = content.splitlines(), {node: ast.dump(node) for node in statements}
    reached = {}
    for id in suite.tasks:
        nodes = _statements_run(statements, _entries(suite, id))
        code = digest([*helpers, *(dumps[node] for node in nodes)])
        texts = (b"%d %b" % (n.lineno, b"\n".join(lines[n.lineno - 1 : n.end_lineno])) for n in nodes)
        reached[id] = Reach(code, digest([code, *texts]))
    return reached


@functools.cache
def _entries(suite: Suite, id: str) -> set[str]:
    """The names that the task's checks call, and those of the tasks that it builds on."""
    assignment = suite.assignment
    names = {task.target.partition(".")[0] for task in (assignment.task(id), *assignment.upstream(id))}
    names.update(name for check in suite.tasks[id].checks if check.test for name in check.test.names)
    probes = {check.probe for check in suite.tasks[id].checks if check.probe}
    for node in _statements_run(ast.parse(suite.bank.probes).body, probes) if probes else []:
        names.update(re.findall(r"\w+", ast.unparse(node)))
    return names


def _statements_run(statements: list[ast.stmt], names: set[str]) -> list[ast.stmt]:
    """All but the plain functions and classes that nothing leads to: any other statement runs on import."""
    waiting = [node for node in statements if _is_inert(node)]
    reached = [node for node in statements if node not in waiting]
    while True:
        names = names | names_used(reached)
        reached = [node for node in waiting if names.intersection(names_bound(node))]
        if not reached:
            return [node for node in statements if node not in waiting]
        waiting = [node for node in waiting if node not in reached]


def _is_inert(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return not node.decorator_list and not any(isinstance(n, ast.Call) for n in ast.walk(node.args))
    if isinstance(node, ast.ClassDef):
        return not (node.decorator_list or node.bases) and all(map(_is_inert, node.body))
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
