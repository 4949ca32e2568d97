"""One student's files as a submission: the modules under their own names, and their helpers beside them."""

from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from grader.intake import limits
from grader.intake.choice import Chooser, Targets
from grader.intake.helpers import add_helpers, imported_names
from grader.intake.inventory import Inventory, is_reference
from grader.intake.limits import Refused
from grader.intake.names import OTHER_ARCHIVES, source_stem
from grader.intake.tree import File, Folder, Node, named_by_user
from grader.submission import Submission


def read_submission(
    path: Path, modules: Sequence[str], *, ignore: Collection[str] = (), defines: Targets | None = None
) -> Submission:
    """Read a folder, zip, notebook or Python file. A lone file brings the neighbours that it imports.

    `ignore` names things at the top of a folder to skip without a note. With `defines`, a module that
    has an unrelated name is recognised by the functions and classes in it.
    """
    node = named_by_user(path)
    if isinstance(node, Folder):
        nodes = [child for child in node.children() if child.name not in ignore]
        return tidy(node.name, nodes, modules, defines)
    neighbours = _imported_neighbours(node, path.resolve().parent, ignore) if source_stem(node.name) else []
    return tidy(PurePosixPath(node.name).stem, [node, *neighbours], modules, defines)


def tidy(student: str, nodes: Sequence[Node], modules: Sequence[str], defines: Targets | None) -> Submission:
    inventory = Inventory(nodes)
    chooser = Chooser(inventory, modules, defines or {})
    chosen = chooser.choose()
    if not chosen:
        for found in inventory.files:
            if found.file.name.lower().endswith(OTHER_ARCHIVES):
                raise Refused(f"{found.path} is a kind of archive that cannot be opened. Hand in a zip.")
    files = {f"{module}.py": chooser.source(found) for module, found in chosen.items()}
    add_helpers(files, inventory, list(chosen.values()), modules)
    return Submission(student=student, files=files, notes=inventory.notes)


def _imported_neighbours(file: File, folder: Path, ignore: Collection[str]) -> list[Node]:
    unused = {n.name: n for n in Folder(folder.name, folder).children() if n.name not in (file.name, *ignore)}
    unused = {name: node for name, node in unused.items() if not is_reference(node, unused)}
    reached: list[Node] = [file]
    for node in reached:
        if isinstance(node, File) and node.size <= limits.NOTEBOOK_BYTES:
            for name in sorted(imported_names([node.read()])):
                reached += [unused.pop(key) for key in (name, f"{name}.py") if key in unused]
    return reached[1:]
