"""A student's Markdown, formulas and pictures as HTML that holds none of their own tags or addresses."""

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.marking.written_answers import ShownCell
from grader.report.text import clip

_LONGEST_FORMULA, _LONGEST_OUTPUT = 2_000, 5_000
_MACRO = re.compile(r"\\(?:def|(?:re)?new|DeclareMath)")  # a few of these can expand without end
_LAYOUT = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "columnalign"}
_SIGNATURES = {
    "application/pdf": rb"%PDF-",
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"(?s)RIFF....WEBP",
}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def safe_type(content: bytes) -> str | None:
    """If a browser may show it. This goes by what the file holds, whatever it is called."""
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, content)), None)


def markdown(text: str, picture: Callable[[str], str | None]) -> Markup:
    """`picture` gives our own address for one that the text shows, if it was handed in."""
    return Markup(_MARKDOWN.render(text, {"picture": picture}))


def embedded(bundle: object) -> str | None:
    """The picture among the forms of a notebook's output or attachment, as a data address."""
    if not isinstance(bundle, dict):
        return None
    for kind, data in bundle.items():
        try:
            content = base64.b64decode(_joined(data)) if kind.startswith("image/") else b""
        except ValueError:
            continue
        found = safe_type(content)
        if found and found.startswith("image/"):
            return f"data:{found};base64,{base64.b64encode(content).decode()}"
    return None


def outputs(cell: ShownCell) -> list[tuple[str | None, str]]:
    """Each as a picture, or else as plain text."""
    shown = []
    for output in cell.outputs:
        data = output["data"] if isinstance(output.get("data"), dict) else {}
        text = _joined(data.get("text/plain") or output.get("text") or output.get("evalue") or "")
        shown.append((embedded(data), clip(_COLOUR.sub("", text), _LONGEST_OUTPUT)))
    return shown


def _joined(lines: object) -> str:
    return "".join(map(str, lines)) if isinstance(lines, list) else str(lines)


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    as_written = str(Markup("<code>${}$</code>").format(latex))
    if len(latex) > _LONGEST_FORMULA or _MACRO.search(latex):
        return as_written
    try:
        formula = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter has no error of its own for all bad input
        return as_written
    for element in formula.iter():
        element.attrib = {name: value for name, value in element.attrib.items() if name in _LAYOUT}
    # The converter writes characters as references, but a formula's own < must stay escaped.
    return tostring(formula, encoding="unicode").replace("&amp;#x", "&#x")


def _image(_: object, tokens: Sequence[Token], at: int, options: object, env: Mapping[str, Any]) -> str:
    name = str(tokens[at].attrs["src"])
    address = env["picture"](unquote(name))
    if address:
        return str(Markup('<img src="{}" alt="{}">').format(address, tokens[at].content))
    return f'<span class="tag">picture not shown: {escape(clip(name, 80))}</span>'


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
_MARKDOWN.disable(["link", "autolink", "reference"]).add_render_rule("image", _image)
_MARKDOWN.add_render_rule("th_open", lambda *_: "<th>")  # without the style that aligns it
_MARKDOWN.add_render_rule("td_open", lambda *_: "<td>")
_MARKDOWN.use(
    dollarmath_plugin, renderer=_formula, allow_labels=False, allow_digits=False, double_inline=True
)
