"""A case as code that a student can paste beside their file and run."""

import ast
import functools
import textwrap

from grader.course.bank.format import StoredCase
from grader.course.definitions import find_function, names_used, statements_for
from grader.data import wire
from grader.data.show import source_of
from grader.grading.suite import LoadedCheck
from grader.sandbox.child.calls import split_arguments

MAX_CHARACTERS = 100_000


def reproduction(check: LoadedCheck, case: StoredCase, *, watch: str | None = None) -> str:
    """It prints the answer or, with `watch`, that argument after the call."""
    module, probe = check.task.assignment.id, check.call
    arguments = wire.decode_case(case.arguments)
    assignments = [f"{name} = {source_of(value, len(name) + 3)}" for name, value in arguments.items()]
    if probe.bytecode is None:
        positional, keywords = split_arguments(
            wire.Case({name: name for name in arguments}), probe.parameters
        )
        imports, definitions, steps = [f"from {module} import {probe.name}"], "", ""
        answer = f"{probe.name}({', '.join([*positional, *(f'{name}={name}' for name in keywords)])})"
    else:
        imports, definitions, steps, answer = _parts(
            module, check.task.bank.probes, probe.name, tuple(arguments)
        )
    ending = f"print({answer})" if watch is None else f"{answer}\nprint({watch})"
    body = "\n".join(filter(None, [*assignments, steps, ending]))
    imports = list(dict.fromkeys(["import numpy as np"] * ("np." in body) + imports))
    code = "\n\n".join(filter(None, ["\n".join(imports), definitions, body]))
    return code if len(code) <= MAX_CHARACTERS else ""


@functools.cache
def _parts(module: str, probes: str, probe: str, given: tuple[str, ...]) -> tuple[list[str], str, str, str]:
    """The imports, definitions, steps and final expression of a probe."""
    tree = ast.parse(probes)
    function = find_function(tree, probe)
    assert function
    student, *parameters = function.args.args
    *steps, last = function.body[1:] if ast.get_docstring(function) else function.body
    returns = [
        node
        for step in steps
        if not isinstance(step, ast.FunctionDef | ast.ClassDef)
        for node in ast.walk(step)
    ]
    can_inline = isinstance(last, ast.Return) and not any(
        isinstance(n, ast.Return | ast.Nonlocal) for n in returns
    )
    if can_inline and isinstance(last, ast.Return) and last.value:
        defaults = [*zip(reversed(parameters), reversed(function.args.defaults), strict=False)][::-1]
        defaults += [
            (p, d) for p, d in zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True) if d
        ]
        lines = [f"{p.arg} = {ast.unparse(default)}" for p, default in defaults if p.arg not in given]
        if rest := function.args.kwarg:
            named = {parameter.arg for parameter in (*parameters, *function.args.kwonlyargs)}
            lines.append(
                f"{rest.arg} = dict({', '.join(f'{name}={name}' for name in given if name not in named)})"
            )
        lines += [_source(step) for step in steps]
        answer = ast.unparse(last.value)
        names = names_used([ast.parse("\n".join([*lines, answer]))])
    else:
        lines, names = [], {probe}
        answer = f"{probe}({', '.join([student.arg, *(f'{name}={name}' for name in given)])})"
    needed = statements_for(_without_annotations(tree), names - set(given))
    imports = [ast.unparse(node) for node in needed if isinstance(node, ast.Import | ast.ImportFrom)]
    definitions = [_source(node) for node in needed if not isinstance(node, ast.Import | ast.ImportFrom)]
    return [*imports, f"import {module} as {student.arg}"], "\n\n".join(definitions), "\n".join(lines), answer


def _source(node: ast.stmt) -> str:
    return textwrap.dedent(ast.unparse(_without_annotations(ast.Module([node], []))))


def _without_annotations(module: ast.Module) -> ast.Module:
    for node in ast.walk(module):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return module
