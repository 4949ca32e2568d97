"""A kit on a Python that has nothing of ours. pip needs its index, so `make integration` runs this."""

import json
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from grader.kit.release.kit import write_kit
from tests.release.commands import OUTSIDE_CI
from tests.toys import SOLUTION


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, env=OUTSIDE_CI, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("installs_first", [True, False])
def test_a_notebook_checks_in_a_new_environment(toy_course, tmp_path, monkeypatch, installs_first):
    """A student follows the README, or else leaves the installing to the first cell."""
    kit, programs = tmp_path / "kit", tmp_path / "venv/bin"
    write_kit(toy_course, kit, as_notebooks=True)
    run(tmp_path, sys.executable, "-m", "venv", "venv")
    run(kit, programs / "pip", "install", "--quiet", "ipykernel")
    if installs_first:
        run(kit, programs / "python", "-m", "pip", "install", "./.harness")

    kernel = {"argv": [str(programs / "python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]}
    (tmp_path / "kernels/student").mkdir(parents=True)
    (tmp_path / "kernels/student/kernel.json").write_text(json.dumps(kernel))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    notebook = nbformat.read(kit / "stats.ipynb", 4)
    notebook.cells += map(nbformat.v4.new_code_cell, [SOLUTION, "grader.check()"])
    NotebookClient(notebook, kernel_name="student", timeout=600).execute(cwd=str(kit))
    said = ["".join(output.get("text", "") for output in cell.get("outputs", [])) for cell in notebook.cells]
    assert "The checks are ready" in said[1]
    assert ("Installing" in said[1]) != installs_first
    assert said[-1].count(": passed") == 5

    nbformat.write(notebook, kit / "stats.ipynb")
    assert "Every public check passed" in run(kit, programs / "grader", "check")
    assert " passed" in run(kit, programs / "pytest", "-q")
