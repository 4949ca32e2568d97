"""What code from a notebook expects of Jupyter, Colab and other graders, none of which is here."""

import ast
import contextlib
import re
import types
from collections.abc import Callable
from typing import Any, Self

# These only show things, also from inside a function, so the student's imports of them get a package that
# does nothing. It has another name, or pandas and matplotlib would think that they run in a notebook.
DISPLAY_PACKAGES = {"IPython", "ipywidgets"}
DISPLAY = "_display_"
# These stay missing, so that a test such as `try: import google.colab` takes the branch for a laptop.
_ABSENT = re.compile(r"No module named '(google|otter|nbgrader|nose|client|gofer|okpy)\b")


class Inert:
    """Accepts any call, attribute or `with`."""

    def __call__(self, *args: object, **kwargs: object) -> Self:
        return self

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass


def _display(*shown: object, **options: object) -> None:
    with contextlib.suppress(Exception):
        print(*shown, sep="\n")


BUILTINS: dict[str, Any] = {"display": _display, "get_ipython": Inert()}


def make_inert(module: types.ModuleType) -> None:
    vars(module).update(display=_display, __getattr__=Inert().__getattr__)


def colab_names(node: ast.stmt, upload: Callable[[], dict[str, bytes]]) -> dict[str, Any]:
    """For a top-level `from google.colab import files` or `drive` that has failed."""
    if not (isinstance(node, ast.ImportFrom) and node.module == "google.colab"):
        return {}
    tools = {"files": types.SimpleNamespace(upload=upload, download=Inert(), view=Inert()), "drive": Inert()}
    return {alias.asname or alias.name: tools[alias.name] for alias in node.names if alias.name in tools}


def is_for_want_of_a_tool(error: BaseException) -> bool:
    """Such a failure is expected, and deserves no note."""
    return isinstance(error, ModuleNotFoundError) and bool(_ABSENT.match(str(error)))
