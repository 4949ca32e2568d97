"""The text of checks.py and of examples.py."""

import ast
import re
import textwrap
from collections.abc import Mapping

from grader import authoring
from grader.authoring import inputs as kinds
from grader.data.source import imports_for, source_of
from grader.scaffold.draft import Draft
from grader.scaffold.literals import quoted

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
