"""The packages that student code finds: only those allowed, already imported, and fit to run confined."""

import contextlib
import importlib
import importlib.util
import os
import sys
import tempfile
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path

from grader.child import plots, threads
from grader.errors import UsageError
from grader.sandbox import readable_files
from grader.sandbox.process import Supplies

# Imported before any submission is, so that no student's time is spent on what most of them import.
_STANDARD = """
    collections copy dataclasses fractions functools heapq bisect itertools math operator random statistics
    typing
"""
_SUBMODULES = {
    "numpy": "ma typing",
    "pandas": "io.formats.format io.formats.string io.formats.csvs core.reshape.reshape",
    "scipy": "cluster.hierarchy integrate interpolate linalg optimize sparse spatial special stats",
    "sklearn": """
        cluster compose datasets decomposition discriminant_analysis dummy ensemble feature_extraction.text
        feature_selection impute linear_model manifold metrics mixture model_selection naive_bayes neighbors
        neural_network pipeline preprocessing svm tree
    """,
    "matplotlib": "pyplot backends.backend_agg",
    "PIL": "Image",
    "hypothesis": "strategies extra.numpy",
    "torch": "nn.functional utils.data",
}


class _Allowed:
    """Finds the allowed packages, once `sys.path` no longer leads to them."""

    def __init__(self) -> None:
        self.specs: dict[str, ModuleSpec | None] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self.specs.get(name)


_allowed = _Allowed()


def prepare(supplies: Supplies) -> None:
    """It imports our own modules for these packages too, since a confined process cannot read them."""
    packages = supplies.packages
    _keep_imports_to(packages)
    for name in _STANDARD.split():
        importlib.import_module(name)
    for name in packages:
        if name in supplies.allowed or name in _SUBMODULES:
            _warm(name)
    if "pandas" in packages:
        importlib.import_module("grader.data.pandas_forms")  # only with pandas
    if "matplotlib" in packages:
        plots.prepare()
    if "torch" in packages:
        from grader.child import pytorch  # only with torch

        pytorch.prepare()
    threads.prepare()


def finish(supplies: Supplies) -> list[str]:
    """Call once all is imported. Returns where the standard library and the packages are."""
    sys.dont_write_bytecode = True
    tempfile.tempdir = None  # each process has its own
    return [str(path) for path in readable_files.python_folders(supplies.packages)]


def withhold(packages: Sequence[str]) -> None:
    """From now on, it is as if these were not installed."""
    for name in packages:
        del _allowed.specs[name]
        sys.modules.pop(name, None)


def _keep_imports_to(packages: Sequence[str]) -> None:
    """Before any of them is imported, so that what else is installed changes no grade."""
    _allowed.specs = {name: importlib.util.find_spec(name) for name in packages}
    library = Path(os.__file__).parent
    homes = (library, library.parent / "DLLs")
    sys.path[:] = [
        entry
        for entry in sys.path
        if Path(entry) in homes or Path(entry).name == "lib-dynload" or entry.endswith(".zip")
    ]
    own = [f for f in sys.meta_path if getattr(f, "__module__", "").startswith("_frozen_importlib")]
    sys.meta_path[:] = [*own, _allowed]


def _warm(package: str) -> None:
    try:
        importlib.import_module(package)
    except Exception as error:
        raise UsageError(
            f"The allowed package {package} cannot be imported ({error!r}). If it needs another package "
            "without declaring so, add that one to allowed_imports."
        ) from None
    for name in _SUBMODULES.get(package, "").split():
        with contextlib.suppress(ImportError):  # not in this version
            importlib.import_module(f"{package}.{name}")
