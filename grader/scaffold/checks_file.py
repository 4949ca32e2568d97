"""Drafted checks, and their text in checks.py and examples.py."""

import ast
import json
import math
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader import authoring
from grader.authoring import inputs as kinds
from grader.data.source import imports_for, source_of
from grader.scaffold.tasks import Symbol
from grader.source.definitions import names_used

_WIDTH = 110
_PACKAGES = {"np": "import numpy as np", "pd": "import pandas as pd", "torch": "import torch"}
_NOT_FOR_A_TASK = ("count", "weight", "weak", "raises")  # options that stay with their check


@dataclass
class CheckDraft:
    id: str
    rule: str
    cases: str = ""  # source, as the options are
    options: dict[str, str] = field(default_factory=dict)
    examples: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # for examples.py, by their name
    words: list[str] = field(default_factory=list)  # what it draws, for the author


@dataclass
class TaskDraft:
    task: Symbol
    checks: list[CheckDraft] = field(default_factory=list)
    in_place: set[str] = field(default_factory=set)
    may_change: set[str] = field(default_factory=set)
    has_answer: bool = True  # or else it only changes private state, which other tasks show
    for_staff: str | None = None  # why no drawn check can mark it
    to_do: str | None = None  # why it has no check yet


def examples_name(task: Symbol, id: str) -> str:
    return f"{task.id}_{id}".upper()


def listed_check(task: Symbol, id: str, rule: str, cases: list[dict[str, Any]], **options: str) -> CheckDraft:
    """A check on cases that stand in examples.py."""
    name = examples_name(task, id)
    return CheckDraft(id, rule, f"examples.{name}", options, {name: cases})


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def quoted_lines(code: str) -> str:
    """A probe, whose lines may be indented."""
    if "\n" in code and "\\" not in code and '"""' not in code:
        return f'"""\n{code}\n"""'
    return quoted(code)


def literal(value: Any) -> str:
    """A single value."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return quoted(value) if isinstance(value, str) else repr(value)


def literal_list(values: list[Any]) -> str:
    return f"[{', '.join(map(literal, values))}]"


def checks_text(drafts: list[TaskDraft], modules: Mapping[str, str]) -> str:
    """`modules` has the module of each of the solution's names, relative to checks.py."""
    body = "\n\n".join(map(_task_text, drafts))
    names = names_used([ast.parse(body)])
    own = ["from . import examples"] if "examples" in names else []
    if "solution" in names:
        has_one_module = len(set(modules.values())) == 1
        for name in dict.fromkeys(re.findall(r"\bsolution\.(\w+)", body)):
            package, _, module = modules[name].rpartition(".")
            alias = "solution" if has_one_module else f"solution_{module}"
            own.append(f"from .{package} import {module} as {alias}")
            body = re.sub(rf"\bsolution\.{name}\b", f"{alias}.{name}", body)
    ours = []
    for home in (authoring, kinds):
        used = sorted(names.intersection(home.__all__))
        if used:
            ours.append(f"from {home.__name__} import {', '.join(used)}")
    return _paragraphs(
        '"""Each `inputs` says what is drawn. If that is not true of your task, edit it."""',
        "\n".join(line for name, line in _PACKAGES.items() if name in names),
        "\n".join(ours),
        "\n".join(dict.fromkeys(own)),
        body,
    )


def examples_text(drafts: list[TaskDraft]) -> str:
    """Empty if no check has examples."""
    lists = []
    for draft in drafts:
        for check in draft.checks:
            for name, cases in check.examples.items():
                lists.append("\n".join([f"{name} = [", *map(_case_text, cases), "]"]))
    if not lists:
        return ""
    body = "\n\n".join(lists)
    heading = '"""The example calls, as cases: each is a dict of arguments."""'
    return _paragraphs(heading, "\n".join(imports_for(body)), body)


def _task_text(draft: TaskDraft) -> str:
    lines = []
    if draft.to_do:
        lines.append(f"# To do: {draft.to_do}.")
    elif draft.task.is_variable:
        lines.append("# `value` is hidden in assignments.yaml, since a public check would show it.")
    elif not draft.has_answer:
        lines.append("# No docstring names an attribute that it sets, so its faults show in other methods.")
    shared = _shared_options(draft.checks)
    lines.append(_call_text("task = Task", [quoted(draft.task.id)], shared))
    for check in draft.checks:
        arguments = [quoted(check.id), quoted(check.rule)]
        if check.cases:
            arguments.append(check.cases)
        own = {name: source for name, source in check.options.items() if shared.get(name) != source}
        lines.append(_call_text("task.check", arguments, own))
    return "\n".join(lines)


def _shared_options(checks: list[CheckDraft]) -> dict[str, str]:
    """Those that all the checks have stand once, on the task, and so does the model of the first."""
    if not checks:
        return {}
    shared = {}
    for name, source in checks[0].options.items():
        is_common = all(check.options.get(name) == source for check in checks)
        if name == "model" or (is_common and name not in _NOT_FOR_A_TASK):
            shared[name] = source
    return shared


def _call_text(function: str, arguments: list[str], options: Mapping[str, str]) -> str:
    arguments = [*arguments, *(f"{name}={source}" for name, source in options.items())]
    line = f"{function}({', '.join(arguments)})"
    if _fits(line):
        return line
    return f"{function}(\n" + textwrap.indent("".join(f"{each},\n" for each in arguments), "    ") + ")"


def _case_text(case: Mapping[str, Any]) -> str:
    entries = [f"{quoted(key)}: {source_of(value, len(key) + 12)}" for key, value in case.items()]
    line = f"    {{{', '.join(entries)}}},"
    if _fits(line):
        return line
    return "\n".join(["    {", *(f"        {entry}," for entry in entries), "    },"])


def _fits(line: str) -> bool:
    return len(line) <= _WIDTH and "\n" not in line


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text) + "\n"
