"""Figures as inline SVG and tables."""

from functools import lru_cache

from markupsafe import Markup

from grader.data.figures import Figure
from grader.report import geometry
from grader.report.pages import environment


@lru_cache(maxsize=256)
def draw(figure: Figure) -> Markup:
    kind = type(figure).__name__.lower()
    return Markup(environment().get_template(f"figures/{kind}.html").render(figure=figure, geometry=geometry))
