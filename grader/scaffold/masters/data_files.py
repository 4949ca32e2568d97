"""The files beside a master that students or tests need."""

import ast
import re
from urllib.parse import unquote

from grader.errors import UsageError
from grader.scaffold.masters.master import Master
from grader.scaffold.solution import is_inside, modules_beside, packages_needed, paths_named

_IMAGE = re.compile(r"""!\[[^\]]*\]\(([^)\s]+)|<img[^>]* src=["']([^"']+)""")


def files_for_students(master: Master, code: list[ast.stmt]) -> dict[str, bytes]:
    """Those that the master lists, shows as images, names in its code or imports."""
    folder = master.path.parent
    images = [unquote("".join(image)) for cell in master.cells for image in _IMAGE.findall(cell["source"])]
    named = _read(master, paths_named(code, folder) + [name for name in images if is_inside(folder, name)])
    found = {name: content for name, content in named.items() if not name.endswith((".py", ".ipynb"))}
    found |= listed_files(master, master.data)
    # A package comes with its data.
    modules = modules_beside(packages_needed(code), folder)
    found |= _read(master, sorted({module.relative_to(folder).parts[0] for module in modules}))
    for name in listed_files(master, master.test_data).keys() - listed_files(master, master.data).keys():
        if found.pop(name, None) is not None:
            master.notes.append(
                f"Letting the notebook read {name}, which is listed for the autograder alone."
            )
    return found


def listed_files(master: Master, names: list[str]) -> dict[str, bytes]:
    for name in names:
        if not is_inside(master.path.parent, name):
            raise UsageError(
                f"{master.path} lists the file {name}, which is not in its folder. Put it there."
            )
    return _read(master, names)


def _read(master: Master, names: list[str]) -> dict[str, bytes]:
    """A folder is read whole, but for what is hidden or made by Python."""
    home, found = master.path.parent, {}
    for name in names:
        for path in sorted([home / name, *(home / name).rglob("*")]):
            place = path.relative_to(home)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in place.parts):
                found[place.as_posix()] = path.read_bytes()
    return found
