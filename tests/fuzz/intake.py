"""Fuzz the readers of archives, names and notebooks. Needs atheris; pytest does not collect it.

python -m tests.fuzz.intake -max_total_time=120 -timeout=10
"""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["grader", "zipfile"]):
    import grader.intake.notebook  # noqa: F401 (imported late by the product, so not yet instrumented)
    from tests.intake.downloads import LAYOUTS, build, notebook, zipped
    from tests.intake.promises import MODULES, check_class, check_file

import zipfile


def as_names(text):
    return zipped({name: b"import u" for name in text.split("\n") if name.strip("\0") == name != ""})


def as_metadata(data):
    return zipped({"submission_metadata.yml": data, "submission_90000/naive_bayes.py": b""})


def run(data, path):
    kind, data = data[:1], data[1:]
    if kind == b"z":
        check_file("work.zip", data)
    elif kind == b"j":
        check_file("naive_bayes.ipynb", data)
    elif kind == b"c":
        check_file("naive_bayes.ipynb", notebook(*data.decode(errors="replace").split("\f")))
    elif kind in (b"d", b"m", b"n"):
        wrap = {b"d": bytes, b"m": as_metadata, b"n": lambda names: as_names(names.decode(errors="replace"))}
        path.write_bytes(wrap[kind](data))
        check_class(path)


def seeds(folder):
    yield b"z" + zipped({"a/naive_bayes.py": b"import u", "a/u.py": b"", "b.zip": zipped({"x.py": b"def f"})})
    yield b"j" + notebook("%ls\nx = 1")
    yield b"c%%time\n%time x = 1\nif x:\n  !ls\f>>> from __future__ import annotations\fa = !ls\nf?"
    for layout in LAYOUTS:
        built = build(layout, folder / layout, [{"naive_bayes.py": b"x = 1"}] * 3, MODULES)
        if built.path.is_file():
            yield b"d" + built.path.read_bytes()
            with zipfile.ZipFile(built.path) as archive:
                yield b"n" + "\n".join(archive.namelist()).encode()
                yield from (b"m" + archive.read(name) for name in archive.namelist() if name.endswith(".yml"))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Duplicate name")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        (scratch / "corpus").mkdir()
        for number, seed in enumerate(seeds(scratch)):
            (scratch / "corpus" / str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, str(scratch / "corpus")], lambda data: run(data, scratch / "class.zip"))
        atheris.Fuzz()
