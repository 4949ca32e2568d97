"""The text of checks.py, of examples.py, and of the author's own tests once each has a task."""

import ast
import re
import textwrap
from collections.abc import Mapping
from pathlib import Path

from grader import authoring
from grader.authoring import inputs as kinds
from grader.data.source import imports_for, source_of
from grader.scaffold.draft import Draft
from grader.scaffold.inference import quoted
from grader.scaffold.survey import Found
from grader.source.notebook import solution_source
from grader.source.statements import first_line

_WIDTH = 110
_PACKAGES = {"np": "import numpy as np", "pd": "import pandas as pd", "torch": "import torch"}


def checks_text(drafts: list[Draft], modules: Mapping[str, str]) -> str:
    """`modules` has the module of each of the solution's names, relative to checks.py."""
    body = "\n\n".join(map(_task, drafts))
    names = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    own = ["from . import examples"] if "examples" in names else []
    for name in dict.fromkeys(re.findall(r"\bsolution\.(\w+)", body) if "solution" in names else ()):
        module = modules[name]
        alias = "solution" if len(set(modules.values())) == 1 else f"solution_{module.rpartition('.')[2]}"
        package, _, last = module.rpartition(".")
        own.append(f"from .{package} import {last} as {alias}")
        body = re.sub(rf"\bsolution\.{name}\b", f"{alias}.{name}", body)
    grader = [f"from grader.authoring import {', '.join(sorted(names & set(authoring.__all__)))}"]
    if used := sorted(names & set(kinds.__all__)):
        grader.append(f"from grader.authoring.inputs import {', '.join(used)}")
    blocks = [
        ['"""Each `inputs` says what is drawn. If that is not true of your task, edit it."""'],
        [line for name, line in _PACKAGES.items() if name in names],
        grader,
        list(dict.fromkeys(own)),
        [body],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _task(draft: Draft) -> str:
    """The options that all of its checks share stand once, and so does the model of its first."""
    first = draft.checks[0].options if draft.checks else {}
    shared = {
        name: source
        for name, source in first.items()
        if name not in ("count", "weight", "weak", "raises")
        if name == "model" or all(check.options.get(name) == source for check in draft.checks)
    }
    lines = [_call("task = Task", [quoted(draft.task.id), *_keywords(shared)])]
    for check in draft.checks:
        own = {name: source for name, source in check.options.items() if shared.get(name) != source}
        cases = [check.cases] if check.cases else []
        lines.append(_call("task.check", [quoted(check.id), quoted(check.rule), *cases, *_keywords(own)]))
    if draft.to_do:
        lines.insert(0, f"# To do: {draft.to_do}.")
    elif draft.task.is_variable:
        lines.insert(0, "# `value` is hidden in assignments.yaml, since a public check would show it.")
    elif not draft.has_answer:
        lines.insert(
            0, "# No docstring names an attribute that it sets, so its faults show in other methods."
        )
    return "\n".join(lines)


def _keywords(options: Mapping[str, str]) -> list[str]:
    return [f"{name}={source}" for name, source in options.items()]


def _call(function: str, arguments: list[str]) -> str:
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= _WIDTH and "\n" not in line:
        return line
    return f"{function}(\n" + textwrap.indent("".join(f"{each},\n" for each in arguments), "    ") + ")"


def examples_text(drafts: list[Draft]) -> str:
    lists = []
    for name, cases in (pair for draft in drafts for pair in draft.examples.items()):
        lines = [f"{name} = ["]
        for case in cases:
            entries = [f"{quoted(key)}: {source_of(value, len(key) + 12)}" for key, value in case.items()]
            line = f"    {{{', '.join(entries)}}},"
            is_short = len(line) <= _WIDTH and "\n" not in line
            lines += [line] if is_short else ["    {", *(f"        {entry}," for entry in entries), "    },"]
        lists.append("\n".join([*lines, "]"]))
    body = "\n\n".join(lists)
    blocks = [
        '"""The example calls, as cases: each is a dict of arguments."""',
        "\n".join(imports_for(body)),
        body,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n" if body else ""


def marked_tests(path: Path, tasks: list[Found], called: Mapping[str, set[str]]) -> bytes:
    """A test whose name does not say its task gets a mark for the last of those that it calls."""
    text = solution_source(path)
    tree, lines = ast.parse(text), text.split("\n")
    tests = [(node, "") for node in tree.body]
    tests += [
        (member, node.name) for node in tree.body if isinstance(node, ast.ClassDef) for member in node.body
    ]
    marks = {}
    for node, owner in tests:
        if not (isinstance(node, ast.FunctionDef) and node.name.startswith("test")) or "mark.task" in text:
            continue
        if not any(f"{node.name}_".startswith(f"test_{task.id}_") for task in tasks):
            targets = called.get("::".join(filter(None, [path.name, owner, node.name])), set())
            task = [tasks[0], *(task for task in tasks if task.target in targets)][-1]
            marks[first_line(node)] = f"{' ' * node.col_offset}@pytest.mark.task({quoted(task.id)})"
    if not marks:
        return path.read_bytes()
    if not re.search(r"^import pytest$", text, re.MULTILINE):
        start = next(node for node in tree.body if not re.match(r"from __future__|['\"]", ast.unparse(node)))
        marks[first_line(start)] = "\n".join(filter(None, ["import pytest", marks.get(first_line(start))]))
    for number in sorted(marks, reverse=True):
        lines.insert(number - 1, marks[number])
    return "\n".join(lines).encode()
