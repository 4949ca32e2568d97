"""One student's files as a submission: the modules under their own names, and their helpers beside them."""

from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from grader.intake.choice import Chooser, top_names
from grader.intake.helpers import Gatherer
from grader.intake.inventory import FoundFile, Inventory, is_reference
from grader.intake.limits import Refused
from grader.intake.names import UNREADABLE_ARCHIVES, Targets, source_stem, targets_by_module
from grader.intake.sources import SourceReader
from grader.intake.tree import File, Folder, Node, named_by_user
from grader.submission import Submission


def read_submission(
    path: Path, modules: Sequence[str], *, ignore: Collection[str] = (), defines: Targets | None = None
) -> Submission:
    """Read a folder, archive, notebook or Python file. A lone file brings the neighbours that it imports.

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
    targets = targets_by_module(modules, defines)
    sources = SourceReader(inventory, set().union(*map(top_names, targets.values())))
    chosen = Chooser(inventory, sources, modules, targets).choose()
    if not chosen:
        for found in inventory.files:
            if found.file.name.lower().endswith(UNREADABLE_ARCHIVES):
                raise Refused(f"{found.path} is a kind of archive that cannot be opened. Hand in a zip.")
    files = Gatherer(inventory, sources, chosen, list(targets), modules).gather()
    return Submission(student=student, files=files, notes=inventory.notes)


def _imported_neighbours(file: File, folder: Path, ignore: Collection[str]) -> list[Node]:
    unused = {n.name: n for n in Folder(folder.name, folder).children() if n.name not in (file.name, *ignore)}
    unused = {name: node for name, node in unused.items() if not is_reference(node, unused)}
    reached: list[Node] = [file]
    sources = SourceReader(Inventory([]))
    for node in reached:
        if isinstance(node, File):
            for name in sorted(sources.outline(FoundFile(PurePosixPath(node.name), node, 0)).imports):
                reached += [unused.pop(key) for key in (name, f"{name}.py") if key in unused]
    return reached[1:]
