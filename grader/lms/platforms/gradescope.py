"""Gradescope: a "submission_<id>" folder for each student or group, named in submission_metadata.yml."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct, field

from grader.course.times import known_time
from grader.intake.tree import File, Node, printable
from grader.lms.entry import DownloadItem, Person
from grader.lms.platform import Platform

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(rb"(?:\xef\xbb\xbf)?(\w[\w.-]*):")
_KEY = re.compile(rb"  [^\s-]")
_WANTED = (b"  :submitters:", b"  :created_at:")


class _Submitter(Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Metadata(Struct):
    submitters: list[_Submitter] | str = field(default="", name=":submitters")  # text when it is null
    created_at: str = field(default="", name=":created_at")


class Gradescope(Platform):
    manifest = METADATA

    def read_download(self, nodes: Sequence[Node], roster: Sequence[Person]) -> list[DownloadItem]:
        metadata = next((node for node in nodes if isinstance(node, File) and node.name == METADATA), None)
        if metadata is None:
            return []
        records = _wanted_lines(metadata)
        return [
            _piece(node, _parse(records.get(node.name, b"")))
            for node in nodes
            if node.name in records or re.fullmatch(r"submission_\d+", node.name)
        ]


def _piece(node: Node, record: _Metadata) -> DownloadItem:
    item = DownloadItem(
        origin=node, owner=node.name, people=[Person()], submitted=known_time(record.created_at)
    )
    if isinstance(record.submitters, str) or not record.submitters:
        item.doubt = f"{METADATA} does not say who handed this in. Look it up on Gradescope."
        return item
    submitters = sorted(record.submitters, key=lambda submitter: (submitter.email, submitter.sid))
    item.people = list(map(_person, submitters))
    # Not the folder's number, which changes with each new attempt. Only an email is sure to be unique.
    first = item.people[0].ids.get("email") or node.name
    item.owner = first if len(submitters) == 1 else f"group_{first}"
    item.attempt = node.name
    return item


def _person(submitter: _Submitter) -> Person:
    ids = {"id": submitter.sid, "email": submitter.email}
    given = {kind: printable(id) for kind, id in ids.items() if id not in ("", "~", "null")}
    return Person(printable(submitter.name) or None, given)


def _wanted_lines(metadata: File) -> dict[str, bytes]:
    """Cut out by indentation: the file holds every test's output, and stray "..." lines end it as YAML."""
    records: dict[str, bytes] = defaultdict(bytes)
    folder, wanted = "", False
    with metadata.open() as stream:
        for line in stream:
            match = _FOLDER.match(line)
            if match:
                folder, wanted = match[1].decode(), False
            elif _KEY.match(line):
                wanted = line.startswith(_WANTED)
            if wanted and line.startswith(b" "):
                records[folder] += line
    return records


def _parse(lines: bytes) -> _Metadata:
    import base64

    import yaml

    def plain(node: yaml.Node, depth: int) -> Any:
        """Every scalar as text, so that a student number keeps its leading zeros."""
        if isinstance(node, yaml.ScalarNode):
            is_binary = node.tag.endswith("binary")
            return base64.b64decode(node.value).decode(errors="replace") if is_binary else node.value
        if not depth:
            return ""
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, depth - 1) for item in node.value]
        return {str(key.value): plain(value, depth - 1) for key, value in node.value}

    try:
        root = yaml.compose(lines, yaml.BaseLoader)
        return msgspec.convert(plain(root, 3) if root else {}, _Metadata)
    except (yaml.YAMLError, ValueError, RecursionError, msgspec.ValidationError):
        return _Metadata()
