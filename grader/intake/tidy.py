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
from grader.source.dependencies import reachable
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
    nodes = {n.name: n for n in Folder(folder.name, folder).children() if n.name not in (file.name, *ignore)}
    nodes = {name: node for name, node in nodes.items() if not is_reference(node, nodes)}
    nodes[file.name] = file
    sources = SourceReader(Inventory([]))

    def imported_by(name: str) -> list[str]:
        node = nodes[name]
        if not isinstance(node, File):
            return []
        imports = sorted(sources.outline(FoundFile(PurePosixPath(name), node, 0)).imports)
        return [each for module in imports for each in (module, f"{module}.py") if each in nodes]

    return [nodes[name] for name in reachable([file.name], imported_by)[1:]]
