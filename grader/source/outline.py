"""What a source file defines and imports, and which of its functions are only stubs."""

import re

from msgspec import Struct

from grader.source.scan import Line, logical_lines

_DEFINITION = re.compile(r"(?:async +)?(def|class)\s+(\w+)")
_VARIABLE = re.compile(r"(\w+)\s*(?::[^=]{1,200})?=(?!=)\s*(.*)")
_NOTHING = re.compile(r'pass|\.\.\.|[a-zA-Z]{0,2}""')
_GAP = re.compile(r"raise\s+NotImplementedError\b")
_IMPORT = re.compile(r"(?:^|[;:] ?)(?:from +([\w.]+) +)?import\b([\w.,*() \t]*)")


class Outline(Struct):
    # Functions, classes, `Class.method`s and variables.
    written: set[str] = set()
    stubs: set[str] = set()  # those that are written nowhere in the file
    # With their parts: "a", "a.b" and "a.b.c" for `from a.b import c`.
    imports: set[str] = set()

    @property
    def defined(self) -> set[str]:
        return self.written | self.stubs


def outline(text: str) -> Outline:
    lines = list(logical_lines(text))
    found = Outline()
    open_blocks: list[tuple[int, str | None]] = []  # each with the prefix of the names in it, if they count
    for at, line in enumerate(lines):
        while open_blocks and line.indent <= open_blocks[-1][0]:
            open_blocks.pop()
        prefix = open_blocks[-1][1] if open_blocks else ""
        if "import" in line.code:
            found.imports.update(_imports(line.code))
        if prefix is None:
            continue
        if definition := _DEFINITION.match(line.code):
            name, is_function = prefix + definition[2][:200], definition[1] == "def"
            open_blocks.append((line.indent, None if is_function or prefix else f"{name}."))
            (found.stubs if is_function and _is_stub(lines, at) else found.written).add(name)
        elif not prefix and (variable := _VARIABLE.match(line.code)):
            (found.stubs if variable[2] in ("...", "None") else found.written).add(variable[1])
    found.stubs -= found.written
    return found


def _is_stub(lines: list[Line], head: int) -> bool:
    """Whether the function is empty, or raises NotImplementedError before it can return."""
    if head and "dispatch" in lines[head - 1].code:  # its cases are other functions
        return False
    steps = [] if lines[head].code.endswith(":") else [lines[head].code.rpartition(":")[2].strip()]
    is_empty = True
    for at in range(head + 1, len(lines)):
        if lines[at].indent <= lines[head].indent or lines[at].code.startswith("return"):
            is_empty &= lines[at].indent <= lines[head].indent
            break
        if lines[at].indent == lines[head + 1].indent:
            steps.append(lines[at].code)
    return any(map(_GAP.match, steps)) or (is_empty and all(map(_NOTHING.fullmatch, steps)))


def _imports(code: str) -> set[str]:
    names: set[str] = set()
    for package, clause in _IMPORT.findall(code[:2000]):
        for item in clause.split(","):
            parts = re.findall(r"\w+", " ".join([package, *re.findall(r"[\w.]+", item)[:1]]))[:8]
            names.update(".".join(parts[:end]) for end in range(1, len(parts) + 1))
    return names
