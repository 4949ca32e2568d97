"""Running the command line as a user does: in a process of its own."""

import os
import subprocess
import sys

OUTSIDE_CI = {key: value for key, value in os.environ.items() if not key.startswith(("GITHUB_", "PYTEST_"))}


def environment(folder, **variables):
    """In a kit, the kit's own harness comes before the checkout's."""
    harness = {"PYTHONPATH": str(folder / ".harness")} if (folder / ".harness").is_dir() else {}
    return OUTSIDE_CI | harness | variables


def python(folder, *arguments, encoding="utf-8", input=None, **variables):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=environment(folder, **variables),
        capture_output=True,
        encoding=encoding,
        input=input,
        check=False,
    )


def grader(folder, *arguments, **variables):
    return python(folder, "-m", "grader", *arguments, **variables)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
