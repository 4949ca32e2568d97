"""Keeping a few of the figures that student code draws with matplotlib, until the grader asks for them."""

import contextlib
import io
from types import SimpleNamespace
from typing import Any

from msgspec import msgpack

from grader.sandbox.limits import MAX_PLOT_BYTES, MAX_PLOT_PIXELS, MAX_PLOTS

_DOTS_PER_INCH = 80


class _Gallery:
    def __init__(self) -> None:
        self.figures: list[Any] = []
        self.is_top_level = self.is_open = True


_gallery = _Gallery()
# pyplot's functions as they were. Students overwrite them by accident, as in `plt.figure = plt.figure()`.
_pyplot: Any = None


def prepare() -> None:
    """Make pyplot behave as in a notebook, with the same fonts everywhere, and draw once to warm it up."""
    global _pyplot
    import matplotlib
    from matplotlib import font_manager, pyplot
    from matplotlib.figure import Figure

    fonts = font_manager.fontManager
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(matplotlib.get_data_path())]
    pyplot.plot([0, 1])
    _png(pyplot.gcf())
    pyplot.close("all")
    _pyplot = SimpleNamespace(get_fignums=pyplot.get_fignums, figure=pyplot.figure, close=pyplot.close)
    save = Figure.savefig

    def savefig(figure: Any, *args: Any, **kwargs: Any) -> None:
        _keep(figure)
        save(figure, *args, **kwargs)

    Figure.savefig = savefig  # type: ignore[method-assign, assignment]
    Figure.show = lambda figure, warn=True: _keep(figure)  # type: ignore[method-assign, assignment]
    pyplot.show = lambda *args, **kwargs: show()


def start_afresh() -> None:
    """Leave nothing of what was drawn for a forked process to inherit."""
    global _gallery
    show()
    _gallery = _Gallery()


def show() -> None:
    """Keep the open figures and close them, so that the next plot starts a new one."""
    if _pyplot:
        with contextlib.suppress(Exception):  # a figure is as broken as the student's code has left it
            for number in _pyplot.get_fignums():
                _keep(_pyplot.figure(number))
                _pyplot.close(number)


def before_case() -> None:
    show()
    if _gallery.is_top_level:  # its figures were taken from the first process, if they were wanted
        _gallery.figures, _gallery.is_top_level = [], False
    _gallery.is_open = not _gallery.figures  # once one call has drawn, later ones would only repeat it


def take() -> bytes:
    """The figures kept since the last time, as a list of PNG files."""
    show()
    files = []
    for figure in _gallery.figures:
        with contextlib.suppress(Exception):  # the figure is as wrong as it may be
            if not figure.axes:
                continue
            file = _png(figure)
            if len(file) <= MAX_PLOT_BYTES:
                files.append(file)
    _gallery.figures = []
    return msgpack.encode(files)


def _keep(figure: Any) -> None:
    if _gallery.is_open and len(_gallery.figures) < MAX_PLOTS and figure not in _gallery.figures:
        _gallery.figures.append(figure)


def _png(figure: Any) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    file = io.BytesIO()
    dots = min(_DOTS_PER_INCH, MAX_PLOT_PIXELS / max(figure.get_size_inches()))
    FigureCanvasAgg(figure).print_figure(file, format="png", dpi=dots, metadata={"Software": None})
    return file.getvalue()
