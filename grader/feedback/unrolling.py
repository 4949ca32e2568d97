"""A probe's body as top-level lines, free of our scaffolding."""

import ast
import functools
from typing import NamedTuple

from grader.authoring.steps import GIVEN
from grader.source.definitions import find_function, names_used
from grader.source.dependencies import statements_for


class Snippet(NamedTuple):
    imports: list[str]
    definitions: list[str]
    constants: dict[str, str]  # source by name, to be assigned along with the case
    steps: list[str]
    answer: str


class Modules(NamedTuple):
    """Where the student's names are to be imported from."""

    own: str  # that of the task whose example this is
    others: tuple[tuple[str, str], ...]  # each name of a task in another file, with its module

    def importing(self, names: list[str]) -> list[str]:
        by_module: dict[str, list[str]] = {}
        for name in dict.fromkeys(names):
            by_module.setdefault(dict(self.others).get(name, self.own), []).append(name)
        return [f"from {module} import {', '.join(its)}" for module, its in by_module.items()]

    def importing_all_as(self, alias: str) -> list[str]:
        if not self.others:
            return [f"import {self.own} as {alias}"]
        modules = dict.fromkeys([*(module for _, module in self.others), self.own])
        members = " | ".join(f"vars({module})" for module in modules)
        return [f"import types, {', '.join(modules)}", f"{alias} = types.SimpleNamespace(**{members})"]


@functools.cache
def unrolled(modules: Modules, probes: str, probe: str, keys: tuple[str, ...]) -> Snippet:
    """For a case with these keys."""
    tree = _Tidier(keys).visit(ast.parse(_source_for(probes, probe)))
    function = find_function(tree, probe)
    assert function
    student = function.args.args[0].arg
    constants: dict[str, str] = {}
    straight = _straight_body(function)
    if straight:
        steps, answer = straight
        steps = _other_keys(function, keys) + [
            inner for step in steps for inner in _spliced(step, tree, function)
        ]
        constants = _defaults(function, keys)
        while steps and _starts_a_list(steps[0], keys):
            constants[ast.unparse(steps.pop(0)).removesuffix(" = []")] = "[]"
    else:
        steps, answer = [], _expression(f"{probe}({', '.join([student, *(f'{k}={k}' for k in keys)])})")
    body = ast.Module([*steps, ast.Expr(answer)], [])
    used = names_used([body, *map(_expression, constants.values())])
    needed = statements_for(tree, used - {*keys, *constants})
    imports = [ast.unparse(node) for node in needed if isinstance(node, ast.Import | ast.ImportFrom)]
    definitions = [_source(node) for node in needed if not isinstance(node, ast.Import | ast.ImportFrom)]
    imports += _import_students_names(body, modules, student, taken={*keys, *used, *names_used(needed)})
    *lines, last = map(_source, body.body)
    return Snippet(imports, definitions, constants, lines, last)


def _source_for(probes: str, probe: str) -> str:
    """Only what this one needs, since a course may have hundreds."""
    return "\n".join(map(ast.unparse, statements_for(_parsed(probes), [probe])))


_parsed = functools.lru_cache(maxsize=16)(ast.parse)


class _Tidier(ast.NodeTransformer):
    """Drops annotations and docstrings, and writes `**_given(m=m)` as `m=m` or not at all."""

    def __init__(self, keys: tuple[str, ...]) -> None:
        self.keys = keys

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        node.body = node.body[1:] if ast.get_docstring(node) and node.body[1:] else node.body
        node.body = [
            ast.Assign([step.target], step.value, lineno=0)
            if isinstance(step, ast.AnnAssign) and step.value
            else step
            for step in node.body
        ]
        return self.generic_visit(node)

    def visit_keyword(self, node: ast.keyword) -> ast.AST | list[ast.keyword]:
        if isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == GIVEN:
            return [word for word in node.value.keywords if ast.unparse(word.value) in self.keys]
        return self.generic_visit(node)


def _straight_body(function: ast.FunctionDef) -> tuple[list[ast.stmt], ast.expr] | None:
    """Its steps and its answer, if it returns only at its end."""
    *steps, last = function.body
    for step in steps:
        is_scope = isinstance(step, ast.FunctionDef | ast.ClassDef)
        if any(isinstance(node, ast.Nonlocal if is_scope else ast.Return) for node in ast.walk(step)):
            return None
    return (steps, last.value) if isinstance(last, ast.Return) and last.value else None


def _spliced(step: ast.stmt, tree: ast.Module, probe: ast.FunctionDef) -> list[ast.stmt]:
    """A helper's own steps in place of `a, b = helper(c)`, if it uses those very names for them."""
    if not (isinstance(step, ast.Assign) and isinstance(step.value, ast.Call) and not step.value.keywords):
        return [step]
    helper = find_function(tree, ast.unparse(step.value.func))
    straight = _straight_body(helper) if helper else None
    if not (helper and straight) or ast.unparse(helper.args) != ", ".join(map(ast.unparse, step.value.args)):
        return [step]
    steps, answer = straight
    assigned = [node for inner in steps if not isinstance(inner, ast.FunctionDef) for node in ast.walk(inner)]
    changed = {n.id for n in assigned if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    clashes = (changed - names_used([answer])) & names_used([probe])
    return steps if ast.unparse(answer) == ast.unparse(step.targets[0]) and not clashes else [step]


def _defaults(function: ast.FunctionDef, keys: tuple[str, ...]) -> dict[str, str]:
    """What the probe's parameters hold where the case has no key for them."""
    arguments = function.args
    pairs = [*zip(reversed(arguments.args), reversed(arguments.defaults), strict=False)][::-1]
    pairs += [(p, d) for p, d in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if d]
    sources = {parameter.arg: ast.unparse(default) for parameter, default in pairs}
    return {name: text for name, text in sources.items() if name not in keys and text not in ("...", name)}


def _other_keys(function: ast.FunctionDef, keys: tuple[str, ...]) -> list[ast.stmt]:
    """What its `**rest` holds."""
    arguments = function.args
    named = {parameter.arg for parameter in (*arguments.args, *arguments.kwonlyargs)}
    listed = ", ".join(f"{key}={key}" for key in keys if key not in named)
    return ast.parse(f"{arguments.kwarg.arg} = dict({listed})").body if arguments.kwarg else []


def _starts_a_list(step: ast.stmt, keys: tuple[str, ...]) -> bool:
    name, _, value = ast.unparse(step).partition(" = ")
    return value == "[]" and name.isidentifier() and name not in keys


def _import_students_names(body: ast.Module, modules: Modules, student: str, taken: set[str]) -> list[str]:
    """Turn `student.name` into `name`, unless the module itself is needed or the name is taken."""
    uses = [node for node in ast.walk(body) if isinstance(node, ast.Name) and node.id == student]
    names = [n.attr for n in ast.walk(body) if isinstance(n, ast.Attribute) and n.value in uses]
    if len(names) < len(uses) or taken.intersection(names):
        return modules.importing_all_as(student)

    class Shortener(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            return ast.Name(node.attr) if node.value in uses else self.generic_visit(node)

    Shortener().visit(body)
    return modules.importing(names)


def _expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def _source(node: ast.stmt) -> str:
    return "\n".join(filter(None, ast.unparse(node).splitlines()))
