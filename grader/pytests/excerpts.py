"""The part of an assignment's test files that some of the tests need, and nothing else."""

import ast
import copy
import re
import symtable
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest

from grader.loader.statements import Definition, first_line, names_bound
from grader.pytests import CONFTEST
from grader.pytests.session import Session

_ALWAYS = re.compile(
    r"pytestmark|pytest_\w+|(setup|teardown)(_?(module|function|class|method))?|__\w+__", re.I
)


class _File:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.read_text(encoding="utf-8-sig")
        self.tree = ast.parse(self.text)
        self.wanted: set[str] = set()  # names at its top level
        self.attributes: set[str] = set()
        self.fixtures: set[str] = set()
        self.tests: set[str] = set()  # by qualified name
        self.kept: set[ast.stmt] = set()
        self.is_used = path.name == CONFTEST

    def grow(self, body: list[ast.stmt], prefix: str = "") -> Iterator[ast.AST]:
        """Keep what is needed now, and give the code that was added."""
        for node in body:
            name = prefix + node.name if isinstance(node, Definition) else ""
            is_suite = isinstance(node, ast.ClassDef) and any(map(_is_test, ast.walk(node)))
            if node not in self.kept and self.needs(node, name, is_member=bool(prefix)):
                self.kept.add(node)
                yield from [*node.decorator_list, *node.bases] if is_suite else [node]  # type: ignore[attr-defined]
            if is_suite and node in self.kept:
                yield from self.grow(node.body, f"{name}.")  # type: ignore[attr-defined]

    def needs(self, node: ast.stmt, name: str, *, is_member: bool) -> bool:
        if any(f"{test}.".startswith(f"{name}.") for test in self.tests):
            return True
        if isinstance(node, ast.ImportFrom) and (node.module == "__future__" or node.names[0].name == "*"):
            return True
        if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test):
            return False
        heading = " ".join(map(ast.unparse, getattr(node, "decorator_list", ())))
        names = {*names_bound(node), *re.findall(r"\bname='(\w+)'", heading), *_changed(node)}
        wanted = self.wanted | self.attributes if is_member else self.wanted
        if "fixture" in heading or isinstance(node, ast.ImportFrom):
            wanted = wanted | self.fixtures
        return "autouse=True" in heading or any(each in wanted or _ALWAYS.fullmatch(each) for each in names)

    def imports(self, alias: ast.alias) -> bool:
        return (alias.asname or alias.name) in {"*", *self.wanted, *self.fixtures}

    def excerpt(self) -> str:
        """Whole if nothing but its docstring is left out. Else only comments right above kept code stay."""
        lines, pieces = self.text.splitlines(), []
        dropped = [node for node in self.units(self.tree.body) if node not in self.kept]
        aliases = (each for node in self.tree.body if isinstance(node, ast.ImportFrom) for each in node.names)
        if all(map(self.imports, aliases)) and all(
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) for node in dropped
        ):
            return self.text
        for node in (node for node in self.units(self.tree.body) if node in self.kept):
            start, end = first_line(node) - 1, node.end_lineno
            while start and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            if isinstance(node, ast.ClassDef) and any(map(_is_test, ast.walk(node))):
                heading = copy.copy(node)
                heading.body = [ast.Pass()]
                text = ast.unparse(heading).replace("\n", "\n" + " " * node.col_offset)
                text = text.rpartition("\n")[0] if self.kept.intersection(node.body) else text
                pieces.append("\n" + " " * node.col_offset + text)
            elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
                names = [alias for alias in node.names if self.imports(alias)] or node.names
                pieces.append(
                    " " * node.col_offset + ast.unparse(ast.ImportFrom(node.module, names, node.level))
                )
            else:
                pieces.append("\n" * isinstance(node, Definition) + "\n".join(lines[start:end]))
        return "\n".join(pieces).lstrip("\n") + "\n"

    def units(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        for node in body:
            yield node
            if isinstance(node, ast.ClassDef) and node in self.kept and any(map(_is_test, ast.walk(node))):
                yield from self.units(node.body)


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name.startswith("test")


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    symbols = (each for each in table.get_symbols() if each.is_referenced())
    yield from (each.get_name() for each in symbols if each.is_global() or table.get_type() == "class")
    for inner in table.get_children():
        yield from _global_names(inner)


def _changed(node: ast.AST) -> Iterator[str]:
    """The names whose values a statement changes, as `CASES.append(case)` does."""
    if isinstance(node, Definition):
        return
    is_store = isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load)
    if is_store or isinstance(node, ast.Expr):
        root = node
        while isinstance(root, ast.Expr | ast.Attribute | ast.Subscript | ast.Call):
            root = root.func if isinstance(root, ast.Call) else root.value
        yield from [root.id] if isinstance(root, ast.Name) else []
    for part in ast.iter_child_nodes(node):
        yield from _changed(part)


class Excerpts:
    def __init__(self, session: Session, items: Iterable[pytest.Function]) -> None:
        self.folder = session.folder
        self.files = {
            name: _File(Path(each.__file__)) for name, each in session.modules.items() if each.__file__
        }
        self.texts: set[str] = set()  # the strings in the kept code
        for item in items:
            function = getattr(getattr(item.function, "hypothesis", None), "inner_test", item.function)
            owners = [(item.path.stem, item.cls.__qualname__)] if item.cls else []
            for module, name in [(function.__module__, function.__qualname__), *owners]:
                if file := self.files.get(module):
                    file.is_used = True
                    file.tests.add(name)
            self.files[item.path.stem].wanted.update([] if item.cls else [item.originalname])
            self.files[item.path.stem].is_used = True
        while added := [(f, node) for f in self.files.values() if f.is_used for node in f.grow(f.tree.body)]:
            for file, node in added:
                self.follow(file, node)

    def follow(self, file: _File, code: ast.AST) -> None:
        fixtures, attributes = set[str](), set[str]()
        for node in ast.walk(code):
            if isinstance(node, ast.arg):
                fixtures.add(node.arg)
            elif isinstance(node, ast.Attribute):
                attributes.add(node.attr)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.texts.add(node.value)
                fixtures.add(node.value)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                    for length in range(1, len(parts) + 1):
                        if other := self.files.get(".".join(parts[:length])):
                            other.is_used = True
        file.wanted.update(_global_names(symtable.symtable(ast.unparse(code), "", "exec")))
        file.attributes |= attributes
        for each in self.files.values():  # a fixture may come from any file, and be asked for in any
            is_shared = CONFTEST in (each.path.name, file.path.name) or not each.path.name.startswith("test_")
            each.fixtures |= fixtures if each is file or is_shared else set()
        self.share_imports(file)

    def share_imports(self, file: _File) -> None:
        for node in ast.walk(file.tree):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                module = getattr(node, "module", None) or ""
                if other := self.files.get(f"{module}.{alias.name}".strip(".")):
                    other.wanted |= file.attributes
                elif (other := self.files.get(module)) and (
                    file.imports(alias) or node not in file.tree.body
                ):
                    other.wanted |= file.wanted if alias.name == "*" else {alias.name}

    def sources(self) -> dict[Path, str]:
        return {file.path: file.excerpt() for file in self.files.values() if file.is_used}

    def data_files(self) -> list[Path]:
        """Those that the code names."""
        names = {text.rpartition("/")[2] for text in self.texts}
        found = (path for path in sorted(self.folder.rglob("*")) if path.name in names and path.is_file())
        return [path for path in found if path.suffix not in (".py", ".ipynb")]
