"""Following imports through a tree of source files, without running any."""

import ast
import importlib.util
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError


@dataclass
class Source:
    path: Path
    tree: ast.Module
    reached_from: str  # the file and line of the first import of it
    imports: list[tuple[str, int]]  # every name that it may import, in full, with the line


def reachable(package: str, folder: Path, starts: Iterable[str]) -> list[Source]:
    """The files of `package`, which lies in `folder`, that importing these modules of it can run."""
    found: dict[Path, Source] = {}
    pending = [(name, "") for name in starts]
    for name, origin in pending:
        top, *parts = name.split(".")
        if top != package:
            continue
        for end in range(len(parts) + 1):
            stem = folder.joinpath(*parts[:end])
            options = [stem / "__init__.py", *([stem.with_name(f"{stem.name}.py")] if end else [])]
            path = next(filter(Path.is_file, options), None)
            if path and path not in found:
                tree = _parse(path)
                home = ".".join([package, *path.parent.relative_to(folder).parts])
                found[path] = Source(path, tree, origin, list(_imports(tree, home)))
                pending += [(imported, f"{path}, line {line}") for imported, line in found[path].imports]
    return list(found.values())


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None


def _imports(tree: ast.Module, home: str) -> Iterator[tuple[str, int]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), home)
            yield from ((f"{module}.{alias.name}", node.lineno) for alias in node.names)
