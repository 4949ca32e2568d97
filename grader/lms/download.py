"""Recognising a class's download and listing whose work it holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.errors import UsageError
from grader.intake.inventory import is_clutter, is_reference
from grader.intake.names import Targets, targets_by_module
from grader.intake.tree import File, Folder, Node, is_zip, named_by_user, open_zip
from grader.lms.entry import Download, DownloadItem, Entry, Person, file_names, modules_in, with_attempts
from grader.lms.platforms import PLATFORMS, plain
from grader.report.summary import Attention

_WRAPPERS = 4


def read_class(
    path: Path,
    modules: Sequence[str],
    roster: Iterable[Person] | None = None,
    *,
    ignore: Iterable[Path] = (),
    defines: Targets | None = None,
) -> Download:
    """List a folder or zip of submissions. `ignore` is for the run's own files, such as its output folder."""
    root = named_by_user(path)
    skipped = {each.resolve() for each in ignore}
    people = list(roster or ())
    levels = _levels(root, skipped)
    files = list(targets_by_module(modules, defines))  # an assignment may have several
    layout, items, depth = _recognise(levels, root.name, people, files)
    if not items or any(plain.is_module(node, files) for node in levels[depth] if len(items) < 2):
        raise UsageError(
            f"{path} is not a class: expected a platform's download, or a folder or zip for each student. "
            "For one submission, use `grader check`."
        )
    download = Download(layout, [], [])
    owned = defaultdict(list)
    for item in items:
        owned[item.owner].append(item)
    owners = sorted(owned)
    for owner, student in zip(owners, file_names(owners), strict=True):
        entry = Entry(student=student, owner=owner, people=[], modules=modules, defines=defines)
        download.entries.append(with_attempts(entry, owned[owner], are_copies=layout not in PLATFORMS))
    if len(owned) == 1 and layout == "plain":
        text = f"{owners[0]} is the only student found. If it is a folder of students, grade that one."
        download.attention.append(Attention(text))
    used = {item.origin.name for item in items} | {platform.manifest for platform in PLATFORMS.values()}
    strays = [node.name for node in levels[depth] if node.name not in used]
    strays += [node.name for level in levels[:depth] for node in level if not plain.owner_of(node)]
    if strays:
        text = f"Not graded, as they are no student's entry: {', '.join(strays)}. Rename any that is."
        download.attention.append(Attention(text))
    return download


def _levels(root: File | Folder, skipped: set[Path]) -> list[list[Node]]:
    """What is at the top, and then inside each folder or zip that stands alone and so may be a wrapper."""
    levels: list[list[Node]] = []
    node: Node = root
    while len(levels) <= _WRAPPERS:
        if isinstance(node, File) and not node.member and (node is root or is_zip(node)):
            try:
                node = open_zip(node.name, node.source)
            except UsageError:
                if node is root:
                    raise
        if not isinstance(node, Folder):
            break
        children = node.children()
        names = {child.name for child in children}
        ours = {path.name for path in skipped if path.parent == node.source}
        levels.append(
            [c for c in children if not (is_clutter(c) or is_reference(c, names) or c.name in ours)]
        )
        containers = [child for child in levels[-1] if plain.owner_of(child)]
        if len(containers) != 1:
            break
        node = containers[0]
    return levels


def _recognise(
    levels: list[list[Node]], name: str, roster: list[Person], modules: Sequence[str]
) -> tuple[str, list[DownloadItem], int]:
    for depth, nodes in enumerate(levels):
        for layout, platform in PLATFORMS.items():
            items = platform.read_download(nodes, roster)
            recognised = {item.origin.name for item in items}
            if len(items) > sum(1 for node in nodes if plain.owner_of(node) and node.name not in recognised):
                return layout, items, depth
    depth = len(levels) - 1
    if not _is_class(levels[depth], modules):  # a class of one, which a zip may wrap in a folder of its name
        depth = int(depth > 0 and any(f"{node.name}.zip" == name for node in levels[0]))
    return *plain.read(levels[depth], roster, modules), depth


def _is_class(nodes: list[Node], modules: Sequence[str]) -> bool:
    """As opposed to one student's folders: two of them hold the same module, or are zips."""
    if any(plain.is_module(node, modules) for node in nodes):
        return False
    seen: Counter[str] = Counter()
    for node in filter(plain.owner_of, nodes):
        seen.update(modules_in([node], modules) if isinstance(node, Folder) else modules)
        if max(seen.values(), default=0) > 1:
            return True
    return False
