"""What a source file defines and imports, and which of its functions are only stubs."""

import re

from msgspec import Struct

from grader.source.imports import names_imported
from grader.source.scan import logical_lines
from grader.source.stubs import Progress, progress

_DEFINITION = re.compile(r"(?:async +)?(def|class)\s+(\w+)")
_VARIABLE = re.compile(r"(\w+)\s*(?::[^=]{1,200})?=(?!=)")


class ModuleOutline(Struct):
    # Functions, classes, `Class.method`s and variables.
    written: set[str] = set()
    stubs: set[str] = set()  # those that are written nowhere in the file
    # With their parts: "a", "a.b" and "a.b.c" for `from a.b import c`.
    imports: set[str] = set()

    @property
    def defined(self) -> set[str]:
        return self.written | self.stubs


def outline(text: str) -> ModuleOutline:
    lines = list(logical_lines(text))
    found = ModuleOutline()
    open_blocks: list[tuple[int, str | None]] = []  # each with the prefix of the names in it, if they count
    for at, line in enumerate(lines):
        while open_blocks and line.indent <= open_blocks[-1][0]:
            open_blocks.pop()
        prefix = open_blocks[-1][1] if open_blocks else ""
        if "import" in line.code:
            found.imports.update(name for name, _ in names_imported(line.code))
        if prefix is None:
            continue
        definition, variable = _DEFINITION.match(line.code), _VARIABLE.match(line.code)
        if definition:
            name, is_function = prefix + definition[2][:200], definition[1] == "def"
            open_blocks.append((line.indent, None if is_function or prefix else f"{name}."))
            has_cases = at > 0 and "dispatch" in lines[at - 1].code  # in other functions
            is_stub = is_function and not has_cases and progress(lines, at, text) < Progress.WRITTEN
            (found.stubs if is_stub else found.written).add(name)
        elif variable and not prefix:
            is_stub = progress(lines, at, text) < Progress.WRITTEN
            (found.stubs if is_stub else found.written).add(variable[1])
    found.stubs -= found.written
    return found
