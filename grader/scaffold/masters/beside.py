"""The files and packages that a master needs."""

import ast
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from grader.errors import UsageError
from grader.scaffold.masters.master import Master

_IMAGE = re.compile(r"""!\[[^\]]*\]\(([^)\s]+)|<img[^>]* src=["']([^"']+)""")
# Grading needs none of these, though a master may import them.
_TOOLS = {"IPython", "ipywidgets", "google", "nbgrader", "nose", "otter", "pytest"}


def imports_in(code: Iterable[ast.AST]) -> set[str]:
    """The top-level names of all but the standard library."""
    names = []
    for node in (inner for outer in code for inner in ast.walk(outer)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names - _TOOLS


def files_for_students(master: Master, code: list[ast.stmt]) -> dict[str, bytes]:
    """Those that the master lists, shows as images, names in its code or imports."""
    nodes = (inner for outer in code for inner in ast.walk(outer))
    names = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    names = [name for name in names if 0 < len(name) < 100 and name.isprintable() and name.strip("./")]
    for cell in master.cells:
        names += [unquote("".join(image)) for image in _IMAGE.findall(cell["source"])]
    found = _read(master, [name for name in names if _is_beside(master, name)])
    found = {name: found[name] for name in found if not name.endswith((".py", ".ipynb"))}
    found |= listed_files(master, master.data)

    modules = list(imports_in(code))
    for module in modules:  # which grows
        files = _read(master, [name for name in (module, f"{module}.py") if _is_beside(master, name)])
        sources = [content for name, content in files.items() if name.endswith(".py")]
        if sources:
            found |= files
            modules += imports_in(map(ast.parse, sources)).difference(modules)
    for name in listed_files(master, master.test_data).keys() - listed_files(master, master.data).keys():
        if found.pop(name, None) is not None:
            master.notes.append(
                f"Letting the notebook read {name}, which is listed for the autograder alone."
            )
    return found


def listed_files(master: Master, names: list[str]) -> dict[str, bytes]:
    for name in names:
        if not _is_beside(master, name):
            raise UsageError(
                f"{master.path} lists the file {name}, which is not in its folder. Put it there."
            )
    return _read(master, names)


def _is_beside(master: Master, name: str) -> bool:
    path = Path(name)
    return not path.anchor and ".." not in path.parts and (master.path.parent / path).exists()


def _read(master: Master, names: list[str]) -> dict[str, bytes]:
    """A folder is read whole, but for what is hidden or made by Python."""
    home, found = master.path.parent, {}
    for name in names:
        for path in sorted([home / name, *(home / name).rglob("*")]):
            place = path.relative_to(home)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in place.parts):
                found[place.as_posix()] = path.read_bytes()
    return found
