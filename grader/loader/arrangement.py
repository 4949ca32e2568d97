"""Finished work that a plain import would miss, because of where it stands in the file."""

import ast
import copy
from collections.abc import Collection

from grader.result import Note
from grader.source.dependencies import Part, needed_by
from grader.source.notebook import cell_number
from grader.source.statements import Definition, is_main_guard, names_bound, progress_of
from grader.source.stubs import Progress


class Arrangement:
    def __init__(self, file: str, lines: list[str], wanted: Collection[str]) -> None:
        """`wanted` are the names that hold the tasks."""
        self.file, self.lines, self.wanted = file, lines, wanted
        self.notes: list[Note] = []

    def arrange(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return self.without_later_stubs([part for node in body for part in self.unguarded(node, body)])

    def unguarded(self, node: ast.stmt, body: list[ast.stmt]) -> list[ast.stmt]:
        """Of what stands under `if __name__ == "__main__"`, the part that the tasks cannot do without."""
        if not (isinstance(node, ast.If) and is_main_guard(node)):
            return [node]
        if any(cell_number(line) is not None for line in self.lines[: node.lineno]):
            return node.body  # a notebook is the main program
        outside = [other for other in body if other is not node]
        bound = {name for other in outside for name in names_bound(other) if not self.is_unwritten(other)}
        if not set(self.wanted).isdisjoint(set(names_bound(node)) - bound):
            needed, text = node.body, "Your work is under this line, where an import does not run it"
        else:
            needed = _needed_by(
                [other for other in outside if isinstance(other, Definition)], node.body, bound
            )
            text = "Your functions use names from under this line, which an import does not run"
        if needed:
            self.notes.append(Note(f"{text}. That part was run anyway.", self.file, node.lineno))
        return [node, *needed]

    def is_unfinished(self, node: ast.stmt) -> bool:
        return progress_of(node, self.lines) < Progress.WRITTEN

    def is_unwritten(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.ClassDef):
            methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
            return bool(methods) and all(self.is_unfinished(method) for method in methods)
        return self.is_unfinished(node)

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
                is_template = all(self.is_unfinished(m) for m in methods if not m.name.startswith("_"))
                again = [m for m in methods if is_template and not self.is_unfinished(m)]
                members = [*before.body, *(part for part in members if part not in again)]
        whole = copy.copy(node)
        whole.body = self.without_later_stubs(members)
        return whole

    def hides(self, node: ast.stmt, before: ast.stmt) -> bool:
        # A decorator of its own, such as `@size.setter`, gives an empty function a purpose.
        decorators = [list(map(ast.dump, getattr(each, "decorator_list", ()))) for each in (node, before)]
        is_plain = decorators[0] in ([], decorators[1])
        return is_plain and self.is_unfinished(node) and not self.is_unfinished(before)

    def defined_name(self, node: ast.stmt) -> str | None:
        if isinstance(node, Definition):
            return node.name
        target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
        is_task = isinstance(node, ast.Assign | ast.AnnAssign) and getattr(target, "id", "") in self.wanted
        return getattr(target, "id", None) if is_task else None


def _needed_by(users: list[Definition], offered: list[ast.stmt], bound: set[str]) -> list[ast.stmt]:
    """The statements on offer that make the names which `users` read and the rest of the file lacks."""
    parts = [Part(node) for node in offered]
    parts = [part for part in parts if part.writes - bound]
    # Most guards hold only a trial run, and this look is far cheaper than the slicer's.
    mentioned = {node.id for user in users for node in ast.walk(user) if isinstance(node, ast.Name)}
    if not any(part.writes & mentioned for part in parts):
        return []
    return [part.node for part in needed_by(map(Part, users), parts)]
