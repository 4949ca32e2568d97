"""Finished work that a plain import would miss, because of where it stands in the file."""

import ast
import copy
import re
from collections.abc import Collection

from grader.loader.statements import Definition, Import, is_unfinished, names_bound
from grader.result import Note

_MAIN_GUARD = re.compile(r"""if\W+(__name__\s*==\s*['"]__main__['"]|__main__['"]\s*==\s*__name__)\W*:""")


class Arrangement:
    def __init__(self, file: str, lines: list[str], wanted: Collection[str]) -> None:
        """`wanted` are the names that hold the tasks."""
        self.file, self.lines, self.wanted = file, lines, wanted
        self.notes: list[Note] = []

    def arrange(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return self.without_later_stubs([part for node in body for part in self.unguarded(node, body)])

    def unguarded(self, node: ast.stmt, body: list[ast.stmt]) -> list[ast.stmt]:
        """Of what stands under `if __name__ == "__main__"`, the part that the tasks cannot do without."""
        if not (isinstance(node, ast.If) and _MAIN_GUARD.match(self.lines[node.lineno - 1])):
            return [node]
        if any(line.startswith("# %% cell ") for line in self.lines[: node.lineno]):
            return node.body  # a notebook is the main program
        outside = [other for other in body if other is not node]
        bound = {name for other in outside for name in names_bound(other) if not self.is_unwritten(other)}
        if not set(self.wanted).isdisjoint(set(names_bound(node)) - bound):
            needed, text = node.body, "Your work is under this line, where an import does not run it"
        else:
            needed = _needed_by(
                [other for other in outside if isinstance(other, Definition)], node.body, bound
            )
            text = (
                "Your functions use imports or definitions from under this line, which an import does not run"
            )
        if needed:
            self.notes.append(Note(f"{text}. That part was run anyway.", self.file, node.lineno))
        return [node, *needed]

    def is_unwritten(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.ClassDef):
            methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
            return bool(methods) and all(is_unfinished(method, self.lines) for method in methods)
        return is_unfinished(node, self.lines)

    def without_later_stubs(self, body: list[ast.stmt]) -> list[ast.stmt]:
        kept = []
        earlier: dict[str, ast.stmt] = {}
        for node in body:
            name = self.defined_name(node)
            before = earlier.get(name) if name else None
            if isinstance(node, ast.ClassDef) and not (before and self.hides(node, before)):
                node = self.whole_class(node, before)
            elif before and self.hides(node, before):
                text = f"This stub would replace your `{name}` of line {before.lineno}, so it was left out."
                self.notes.append(Note(text, self.file, node.lineno))
                continue
            if name:
                earlier[name] = node
            kept.append(node)
        return kept

    def whole_class(self, node: ast.ClassDef, before: ast.stmt | None) -> ast.ClassDef:
        """A class that is written out again with stubs keeps the methods that were finished before."""
        members = node.body
        if isinstance(before, ast.ClassDef):
            finished = {part.name: part for part in before.body if isinstance(part, ast.FunctionDef)}
            methods = [
                part for part in members if isinstance(part, ast.FunctionDef) and part.name in finished
            ]
            if any(self.hides(method, finished[method.name]) for method in methods):
                # The template's `__init__` may be given code, which must not replace an edited one.
                is_template = all(is_unfinished(m, self.lines) for m in methods if not m.name.startswith("_"))
                again = [m for m in methods if is_template and not is_unfinished(m, self.lines)]
                members = [*before.body, *(part for part in members if part not in again)]
        whole = copy.copy(node)
        whole.body = self.without_later_stubs(members)
        return whole

    def hides(self, node: ast.stmt, before: ast.stmt) -> bool:
        # A decorator of its own, such as `@size.setter`, gives an empty function a purpose.
        decorators = [list(map(ast.dump, getattr(each, "decorator_list", ()))) for each in (node, before)]
        is_plain = decorators[0] in ([], decorators[1])
        return is_plain and is_unfinished(node, self.lines) and not is_unfinished(before, self.lines)

    def defined_name(self, node: ast.stmt) -> str | None:
        if isinstance(node, Definition):
            return node.name
        target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
        is_task = isinstance(node, ast.Assign | ast.AnnAssign) and getattr(target, "id", "") in self.wanted
        return getattr(target, "id", None) if is_task else None


def _needed_by(users: list[Definition], offered: list[ast.stmt], bound: set[str]) -> list[ast.stmt]:
    """The imports, definitions and constants on offer that `users` read, directly or through each other."""
    offered = [part for part in offered if isinstance(part, Definition | Import) or _is_constant(part)]
    needed: set[ast.stmt] = set()
    added: list[ast.stmt] = list(users)
    while added and offered:
        missing = {name for user in added for name in _outer_names(user)} - bound
        added = [part for part in offered if part not in needed and not missing.isdisjoint(names_bound(part))]
        needed.update(added)
    return [part for part in offered if part in needed]


def _is_constant(node: ast.stmt) -> bool:
    """Such as `EPS`. A function that reads `X` or `k` from a script's trial run has a real mistake."""
    names = names_bound(node) if isinstance(node, ast.Assign | ast.AnnAssign) else []
    return bool(names) and all(name.isupper() and len(name) > 1 for name in names)


def _outer_names(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.ClassDef):
        heading = [ast.Expr(part) for part in (*node.bases, *node.decorator_list)]
        return {name for part in (*heading, *node.body) for name in _outer_names(part)}
    parts = list(ast.walk(node))
    names = [part for part in parts if isinstance(part, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - own - {part.arg for part in parts if isinstance(part, ast.arg)}
