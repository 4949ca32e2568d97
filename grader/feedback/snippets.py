"""A case as code that a student can paste beside their file and run."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from grader.child.calls import split_arguments
from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.plain import KIND
from grader.data.show import show
from grader.data.source import imports_for, source_of
from grader.feedback.unrolling import Modules, Snippet, unrolled
from grader.grading.suite import LoadedCheck

MAX_CHARACTERS = 100_000
MAX_PRINTED = 600  # characters
SHORT = 12  # lines
WIDTH = 110

_ONE_LINE_BODY = re.compile(r"^(?P<head>( *)def .*:)\n\2    (?P<body>.*)$(?!\n\2 )", re.MULTILINE)


def reproduction(
    check: LoadedCheck,
    case: StoredCase,
    *,
    watch: str | None = None,
    after: Sequence[tuple[LoadedCheck, StoredCase]] = (),
    at: Sequence[Any] | None = None,
) -> str:
    """It prints the answer or, with `watch`, that argument after the call.

    The cases in `after` run first, each with its check.
    `at` is the path of the first difference. Of a long answer, only the part that holds it is printed.
    """
    calls = [*after, (check, case)]
    scripts = [(_script(*call), wire.decode_case(call[1].arguments)) for call in calls]
    *earlier, (last, arguments) = scripts
    changed = [f"{name!r}: {name}" for name in check.call.in_place if name in arguments]
    answer = f"{{'returned': {last.answer}, {', '.join(changed)}}}" if changed else last.answer
    printed = answer if at is None else _narrowed(answer, wire.decode_answer(case.answer), at)
    endings = [script.answer for script, _ in earlier]
    endings.append(f"print({printed})" if watch is None else f"{last.answer}\nprint({watch})")
    imports = [line for script, _ in scripts for line in script.imports]
    definitions = list(dict.fromkeys(text for script, _ in scripts for text in script.definitions))
    for tightness in range(3):
        body = [
            line
            for (script, arguments), ending in zip(scripts, endings, strict=True)
            for line in [*_assignments(script, arguments, tightness), *script.steps, ending]
        ]
        parts = [list(dict.fromkeys([*imports_for("\n".join(body)), *imports])), definitions, body]
        code = ("\n" if tightness else "\n\n").join("\n".join(part) for part in parts if part)
        code = _ONE_LINE_BODY.sub(_joined, code) if tightness > 1 else code
        if code.count("\n") < SHORT:
            break
    return code if len(code) <= MAX_CHARACTERS else ""


def _joined(function: re.Match[str]) -> str:
    line = f"{function['head']} {function['body']}"
    return line if len(line) <= WIDTH else function[0]


def _script(check: LoadedCheck, case: StoredCase) -> Snippet:
    assignment, probe = check.task.assignment, check.call
    module = assignment.module_of(check.task.config)
    keys = tuple(wire.decode_case(case.arguments))
    if probe.bytecode is not None:
        homes = {task.target.partition(".")[0]: assignment.module_of(task) for task in assignment.tasks}
        others = tuple((name, home) for name, home in homes.items() if home != module)
        return unrolled(Modules(module, others), check.task.bank.probes, probe.name, keys)
    positional, keywords = split_arguments(wire.Case({key: key for key in keys}), probe.parameters)
    is_hidden = probe.name in keys  # by an argument of the same name
    name = f"student.{probe.name}" if is_hidden else probe.name
    call = f"{name}({', '.join([*positional, *(f'{key}={key}' for key in keywords)])})"
    imported = f"import {module} as student" if is_hidden else f"from {module} import {name}"
    return Snippet([imported], [], {}, [], name if probe.is_variable else call)


def _assignments(script: Snippet, arguments: wire.Case, tightness: int) -> list[str]:
    """At tightness 1 each value takes one line, and at 2 short ones share a line."""
    values = {
        name: source_of(value, len(name) + 3) for name, value in dict(arguments).items()
    } | script.constants
    if tightness:
        values = {name: re.sub(r"\n *", " ", source) for name, source in values.items()}
    groups: list[list[str]] = []

    def line(names: list[str]) -> str:
        return f"{', '.join(names)} = {', '.join(values[name] for name in names)}"

    if tightness < 2:
        return [line([name]) for name in values]
    for name in sorted(values, key=lambda name: len(values[name])):
        if groups and len(line([*groups[-1], name])) <= WIDTH:
            groups[-1].append(name)
        else:
            groups.append([name])
    return list(map(line, groups))


def _narrowed(expression: str, right: Any, path: Sequence[Any]) -> str:
    """Follow the path for as long as the right answer there is too long to read."""
    for step in path:
        if len(show(right)) <= MAX_PRINTED or type(right) not in (list, dict):  # tables index otherwise
            break
        try:
            part = right[step]
        except (LookupError, TypeError):  # right answers may differ in form
            break
        expression = _part(expression, step, is_attribute=isinstance(right, dict) and KIND in right)
        right = part
    return expression if len(show(right)) <= MAX_PRINTED else f"str({expression})[:{MAX_PRINTED}]"


def _part(expression: str, step: Any, *, is_attribute: bool) -> str:
    node = ast.parse(expression, mode="eval").body
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant) and key.value == step:
                return ast.unparse(value)
    suffix = f".{step}" if is_attribute else f"[{step!r}]"
    return ast.unparse(ast.parse(f"({expression}){suffix}"))
