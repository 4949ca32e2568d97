"""No platform: a folder, zip or git clone for each student, under the student's name."""

import contextlib
from collections.abc import Sequence

from grader.intake.limits import Refused
from grader.intake.names import OTHER_ARCHIVES, Likeness, module_named, source_stem
from grader.intake.tree import File, Folder, Node
from grader.lms.entry import DownloadItem, Person, usernames


def read(
    nodes: Sequence[Node], roster: Sequence[Person], modules: Sequence[str]
) -> tuple[str, list[DownloadItem]]:
    owners = [owner_of(node) for node in nodes]
    if not any(owners) and not any(is_module(node, modules) for node in nodes):  # a file for each student
        owners = [source_stem(node.name) if isinstance(node, File) else None for node in nodes]
    items = [
        DownloadItem(origin=node, owner=owner, people=[Person()])
        for node, owner in zip(nodes, owners, strict=True)
        if owner
    ]
    clones = [item for item in items if _is_clone(item.origin)]
    if 2 * len(clones) <= len(items):
        return "plain", items
    logins = usernames([item.owner for item in clones], "-", roster)
    for item in clones:
        item.people = [Person(None, {"username": logins[item.owner]})]
    return "git", items


def owner_of(node: Node) -> str | None:
    if isinstance(node, Folder):
        return node.name
    endings = (".zip", *OTHER_ARCHIVES) if isinstance(node, File) else ()
    return next((node.name[: -len(end)] for end in endings if node.name.lower().endswith(end)), None)


def is_module(node: Node, modules: Sequence[str]) -> bool:
    match = module_named(node.name, modules)
    return match is not None and match[1] == Likeness.SAME


def _is_clone(node: Node) -> bool:
    with contextlib.suppress(Refused):
        return isinstance(node, Folder) and any(child.name == ".git" for child in node.children())
    return False
