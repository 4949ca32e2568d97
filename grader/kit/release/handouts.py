"""A handout as Markdown and as one HTML page, whose formulas are MathML and so need no script or network."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.errors import UsageError
from grader.kit.release.text_files import fill

_IMAGES = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}


def handout_files(course: Course, assignment: AssignmentConfig) -> dict[str, bytes]:
    """By path within the kit's handouts folder, with the images that the handout shows."""
    path = course.folder(assignment) / "handout.md"
    if not path.is_file():
        if course.solution_path(assignment).suffix == ".ipynb":  # it has its own text
            return {}
        raise UsageError(f"{path} does not exist. Write the handout of {assignment.id} there.")
    text = path.read_text(encoding="utf-8-sig")

    def formula(latex: str, options: Mapping[str, Any]) -> str:
        try:
            element = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        except Exception as error:
            line = text[: text.find(latex.partition("\n")[0])].count("\n") + 1
            raise UsageError(f"{path}, line {line}: ${latex}$ is not valid LaTeX ({error!r}).") from None
        # The converter writes characters as references, but a formula's own < must stay escaped.
        return tostring(element, encoding="unicode").replace("&amp;#x", "&#x")

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(
        dollarmath_plugin, renderer=formula, allow_space=False, allow_digits=False, double_inline=True
    )
    page = fill(
        "handout.html", title=assignment.title, course=course.config.title, body=markdown.render(text)
    )
    files = {f"{assignment.id}.md": text.encode(), f"{assignment.id}.html": page}
    for block in markdown.parse(text):
        for token in block.children or []:
            source = str(token.attrs.get("src"))
            if token.type == "image" and not urlsplit(source).scheme:
                files[unquote(source)] = _image(path, Path(unquote(source)))
    return files


def _image(handout: Path, place: Path) -> bytes:
    image = handout.parent / place
    if place.anchor or ".." in place.parts or place.suffix.lower() not in _IMAGES or not image.is_file():
        raise UsageError(f"{handout} shows {place}, which is not an image in its folder. Put it there.")
    return image.read_bytes()
