"""Filling in the templates. A page is one file, whose policy allows its own style and script alone."""

import base64
import hashlib
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from grader.report import text, wording

_FOLDER = Path(__file__).with_name("templates")
TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    optimized=False,  # folding constants takes longer than it saves
)


def render_page(template: str, **values: object) -> str:
    # Once over the whole page, so that no field can be forgotten.
    return text.visible(TEMPLATES.get_template(template).render(values))


def _breakable(name: str) -> Markup:
    """So that a narrow screen wraps `Class.method` at the dot."""
    return Markup(".<wbr>").join(name.split("."))


@lru_cache(maxsize=2048)
def _prose(sentence: str) -> Markup:
    parts = map(escape, text.split_code(sentence))
    return Markup("".join(f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts)))


@cache
def _asset(*names: str) -> tuple[Markup, Markup]:
    """The files' text, and the hash by which a content security policy admits it."""
    content = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)
    digest = base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()
    return Markup(content), Markup(f"'sha256-{digest}'")


TEMPLATES.filters.update(
    breakable=_breakable,
    prose=_prose,
    number=text.number,
    signed=text.signed,
    count=text.count,
    clip=text.clip,
)
TEMPLATES.filters["base64"] = lambda data: base64.b64encode(data).decode()
TEMPLATES.globals.update(wording=wording, asset=_asset)
