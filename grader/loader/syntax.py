"""Syntax that is newer than the Python which grades."""

import ast
import io
import re
import sys
import tokenize

Version = tuple[int, int]

_F_STRING_START = re.compile(r"""(?i)\b(?:r?f|fr)['"]""")
# Where a string ended before 3.12: at its first closing quote, even one inside braces.
_OLD_STRING = re.compile(r"""(?s)\w*(?:('{3}|"{3})(?:\\.|[^\\])*?\1|(['"])(?:\\.|[^\\\n])*?\2)""")
_NEWER_LINE = re.compile(
    r"""^\s*type\s+\w+\s*[=[] | ^\s*(?:async\s+)?(?:def|class)\s+\w+\s*\[  # aliases and generics, 3.12
    | \b(?i:r?f|fr)(['"])(?:(?!\1).)*\{(?:(?!\1)[^}])*(?:\1.*\}|$)  # a quote or line end in braces, 3.12
    | \{.*![rsa]\s+[:}]  # a space after a conversion, 3.12
    | \b(?:r?t|tr)['"].*\{ | ^\s*except\*?\s+[\w.]+\s*,\s*[\w.]*(?:Error|Exception)  # 3.14
    """,
    re.VERBOSE,
)


def parse(source: str, file: str, graded_on: Version | None = None) -> ast.Module:
    """As the Python `graded_on` would, which may be older than this one."""
    if graded_on is None or graded_on >= sys.version_info[:2]:
        return ast.parse(source, file)
    tree = ast.parse(source, file)
    try:
        ast.parse(source, file, feature_version=graded_on)
        if graded_on < (3, 12) <= sys.version_info and _F_STRING_START.search(source):
            _refuse_new_f_strings(source)  # which `feature_version` lets through
    except SyntaxError as error:
        message = f"grading uses Python {graded_on[0]}.{graded_on[1]}, and this is newer syntax ({error.msg})"
        raise SyntaxError(message, (file, error.lineno, None, None)) from None
    return tree


def looks_newer(line: str, message: str) -> bool:
    """Whether a later Python may accept a line that this one rejects."""
    return "f-string expression part cannot include" in message or bool(_NEWER_LINE.search(line[:400]))


def _refuse_new_f_strings(source: str) -> None:
    offsets = [0, 0, *(match.end() for match in re.finditer("\n", source))]  # by line number
    open_strings: list[int] = []
    previous = ["", ""]
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind, fault = tokenize.tok_name[token.type], None
        is_in_braces = len(open_strings) > (kind in ("FSTRING_MIDDLE", "FSTRING_END"))
        if is_in_braces and "\\" in token.string:
            fault = "a backslash inside the braces of an f-string"
        elif is_in_braces and kind == "COMMENT":
            fault = "a comment inside an f-string"
        elif is_in_braces and previous[0] == "!" and not re.search(r"![rsa][:}]", token.line):
            fault = f"a space after !{previous[1]} in an f-string"
        elif kind == "FSTRING_START":
            open_strings.append(offsets[token.start[0]] + token.start[1])
        elif kind == "FSTRING_END":
            start = open_strings.pop()
            as_before = _OLD_STRING.match(source, start)
            if not as_before or as_before.end() != offsets[token.end[0]] + token.end[1]:
                message = "an f-string's own kind of quote, or a line break, inside its braces"
                raise SyntaxError(message, ("", source.count("\n", 0, start) + 1, None, None))
        if fault:
            raise SyntaxError(fault, ("", token.start[0], None, None))
        previous = [previous[1], token.string if kind != "FSTRING_MIDDLE" else ""]
