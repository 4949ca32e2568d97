"""What is doing the grading, so that nothing worked out by other software is reused."""

import functools
import platform
from pathlib import Path

import numpy as np

from grader import __version__
from grader.files import digest

PYTHON = ".".join(platform.python_version_tuple()[:2])
VERSIONS = {"ml-grader": __version__, "python": platform.python_version(), "numpy": np.__version__}


@functools.cache
def software_digest() -> str:
    paths = sorted(Path(__file__).parent.rglob("*"))
    sources = [path.read_bytes() for path in paths if path.suffix in (".py", ".html", ".css", ".js")]
    return digest([*VERSIONS.values(), *sources])
