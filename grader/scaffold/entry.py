"""Adding an assignment to the text of assignments.yaml, so that its comments and layout stay."""

import re
import textwrap
from typing import Any

import yaml

from grader.errors import UsageError


def _flow(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=10**6, allow_unicode=True)[
        1:-2
    ]


def as_item(entry: dict[str, Any]) -> str:
    lines = [f"{key}: {_flow(value)}" for key, value in entry.items() if key != "tasks"]
    lines += ["tasks:", *(f"  - {_flow(task)}" for task in entry["tasks"])]
    return "- " + "\n  ".join(lines) + "\n"


def with_entry(text: str, entry: dict[str, Any], replacing: dict[str, Any] | None = None) -> str:
    """After the last assignment, or in place of an entry that we wrote. `text` is a valid configuration."""
    root = yaml.compose(text)
    assert root
    assignments = next(value for key, value in root.value if key.value == "assignments")
    if replacing:
        for write in (_flow, lambda each: _indented(as_item(each), assignments.start_mark.column, text)):
            if write(replacing) in text:
                return text.replace(write(replacing), write(entry), 1)
        raise UsageError(
            f"You have edited the entry of {entry['id']} in assignments.yaml, and that would be lost. "
            "Delete the entry first, or write the missing checks in checks.py."
        )
    if assignments.flow_style:
        end = assignments.value[-1].end_mark.index
        return f"{text[:end]}, {_flow(entry)}{text[end:]}"
    # A block's own end lies beyond the comments that follow it, which belong to the next key.
    text += "" if text.endswith("\n") else "\n"
    lines = text[: assignments.end_mark.index].splitlines(keepends=True)
    indent = " " * assignments.start_mark.column
    while re.match(rf"\s*$| {{0,{len(indent)}}}#", lines[-1]):
        lines.pop()
    before = "".join(lines)
    if not before.endswith("\n"):
        before = text[: text.index("\n", len(before)) + 1]
    return before + _indented(as_item(entry), len(indent), text) + text[len(before) :]


def _indented(item: str, width: int, text: str) -> str:
    """With the line ends of the text that it goes into."""
    return textwrap.indent(item, " " * width).replace("\n", "\r\n" if "\r\n" in text else "\n")
