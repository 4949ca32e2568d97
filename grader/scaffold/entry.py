"""Adding an assignment to the text of assignments.yaml, so that its comments and layout stay."""

import re
import textwrap
from typing import Any

import yaml


def _flow(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=10**6, allow_unicode=True)[
        1:-2
    ]


def as_item(entry: dict[str, Any]) -> str:
    lines = [f"{key}: {_flow(value)}" for key, value in entry.items() if key != "tasks"]
    lines += ["tasks:", *(f"  - {_flow(task)}" for task in entry["tasks"])]
    return "- " + "\n  ".join(lines) + "\n"


def with_entry(text: str, entry: dict[str, Any]) -> str:
    """After the last assignment. `text` is a valid configuration."""
    root = yaml.compose(text)
    assert root
    assignments = next(value for key, value in root.value if key.value == "assignments")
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
    item = textwrap.indent(as_item(entry), indent)
    return before + (item.replace("\n", "\r\n") if "\r\n" in text else item) + text[len(before) :]
