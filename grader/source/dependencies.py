"""The one slicer: which parts of some modules a function, method or variable depends on.

It goes by names alone, and takes several modules for one namespace, so it may find too much.
"""

import ast
import symtable
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import TypeVar

from grader.source.statements import Definition, names_bound, names_changed

Node = TypeVar("Node", bound=Hashable)


@dataclass(eq=False)
class Part:
    """A top-level statement, or one in the body of a class."""

    node: ast.stmt
    owner: ast.ClassDef | None = None
    file: str = ""
    is_heading: bool = False  # a class without its body, whose statements are parts of their own

    @cached_property
    def names(self) -> list[str]:
        """Those that it binds, a method's as `Class.method`."""
        return [f"{self.owner.name}.{name}" if self.owner else name for name in names_bound(self.node)]

    @cached_property
    def code(self) -> ast.stmt:
        if self.is_heading and isinstance(self.node, ast.ClassDef):
            bases = [*self.node.bases, *(keyword.value for keyword in self.node.keywords)]
            return ast.Expr(ast.Tuple([*self.node.decorator_list, *bases], ast.Load()))
        return self.node

    @cached_property
    def reads(self) -> set[str]:
        """Global names, as another module may know them too."""
        if isinstance(self.node, ast.ImportFrom):
            return {alias.name for alias in self.node.names}
        return globals_read(self.code)

    @cached_property
    def attributes(self) -> set[tuple[str, str]]:
        """Each that it reads, after the name that it is read from, if that is a plain name."""
        found = (node for node in ast.walk(self.code) if isinstance(node, ast.Attribute))
        return {(getattr(node.value, "id", ""), node.attr) for node in found}

    @cached_property
    def writes(self) -> set[str]:
        """The names that it binds, or whose values it changes."""
        return {*names_bound(self.node), *names_changed(self.node)}

    def uses(self, other: "Part") -> bool:
        """Directly."""
        if other.owner is None:
            if other.node is self.owner or other.writes & self.reads:
                return True
            # As in `layers.relu`.
            return other.file != self.file and any(name in other.writes for _, name in self.attributes)
        is_sibling = other.owner is self.owner
        is_method = isinstance(other.node, Definition)
        # Python itself calls `__init__` and its like, and runs a class's other statements.
        is_implicit = not is_method or any(name.startswith("__") for name in other.writes)
        if is_implicit and (is_sibling or other.owner.name in self.reads):
            return True
        own = {name for member in self.owner.body for name in names_bound(member)} if self.owner else set()
        for holder, name in self.attributes:
            if name in other.writes and (is_sibling or holder != "self" or name not in own):
                return True
        return False


def parts_of(module: ast.Module, file: str = "") -> list[Part]:
    """With each class split into its heading and its members."""
    parts = []
    for node in module.body:
        if isinstance(node, ast.ClassDef):
            parts.append(Part(node, None, file, is_heading=True))
            parts += [Part(member, node, file) for member in node.body]
        else:
            parts.append(Part(node, None, file))
    return parts


def parts_named(targets: Collection[str], parts: Iterable[Part]) -> list[Part]:
    """Those that make or change these functions, variables, `Class.method`s and whole classes."""
    found = []
    for part in parts:
        names = [*part.names, part.owner.name] if part.owner else part.writes
        if any(name in targets for name in names):
            found.append(part)
    return found


def reachable(starts: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that one `step` after another leads to, each once, the nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:  # which grows
        for other in step(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def needed_by(starts: Iterable[Part], parts: Sequence[Part], *, stop_at: Collection[Part] = ()) -> list[Part]:
    """Of `parts`, in their order, the starts and all that those use, directly or not.

    A part in `stop_at` is included if it is used, but what it uses in turn is not.
    """
    pending = list(starts)
    found = set(pending)
    while pending:
        user = pending.pop()
        for part in parts:
            if part not in found and user.uses(part):
                found.add(part)
                if part not in stop_at:
                    pending.append(part)
    return [part for part in parts if part in found]


def statements_for(module: ast.Module, names: Iterable[str]) -> list[ast.stmt]:
    """The whole top-level statements that these names need, in their order."""
    parts = [Part(node) for node in module.body]
    return [part.node for part in needed_by(parts_named(set(names), parts), parts)]


def names_in_code(code: CodeType) -> set[str]:
    """The globals and attributes that a compiled function names, for where there is no source to slice."""
    inner = (names_in_code(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def globals_read(node: ast.stmt) -> set[str]:
    """Unlike a parameter, a local variable or a top-level loop's counter that has a global's name."""
    tables = [symtable.symtable(ast.unparse(node), "<part>", "exec")]
    names = set()
    for table in tables:  # which grows
        tables += table.get_children()
        for symbol in table.get_symbols():
            # In a class, `limit = limit` reads the global.
            if symbol.is_referenced() and (symbol.is_global() or table.get_type() == "class"):
                names.add(symbol.get_name())
    if isinstance(node, ast.AugAssign):
        names.update(names_bound(node))
    if isinstance(node, ast.For):
        names -= set(names_bound(node.target)) - globals_read(ast.Expr(node.iter))
    return names
