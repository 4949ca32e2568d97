"""Small submissions for the toy course."""

import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from grader.submission import Submission

SOLUTION = (Path(__file__).parent / "toy/reference/stats/stats.py").read_text()
TASKS = ["total", "mean", "largest", "fit", "shift"]
_BODIES = {
    "total": "    return float(np.sum(_as_array(values)))  # a remark for staff only\n",
    "mean": "    return total(values * weights) / total(weights)\n",
    "largest": "    return int(np.argmax(values))\n",
    "fit": "        self.centre_ = self.average(values)\n",
    "shift": "        return values - self.centre_\n",
}


def source(top="", bottom="", **bodies):
    """The solution with code above it, below it, or in place of a task's body, where RIGHT is that body."""
    text = SOLUTION
    for task, body in bodies.items():
        original = _BODIES[task]
        indent = original[: len(original) - len(original.lstrip())]
        body = textwrap.dedent(body).strip("\n").replace("RIGHT", original.strip())
        text = text.replace(original, textwrap.indent(body, indent) + "\n")
    return f"{textwrap.dedent(top)}\n{text}\n{textwrap.dedent(bottom)}\n"


def grade(grader, text, **helpers):
    files = {"stats.py": text} | {f"{name}.py": code for name, code in helpers.items()}
    encoded = {name: code if isinstance(code, bytes) else code.encode() for name, code in files.items()}
    return grader.grade(Submission(student="s", files=encoded))


def task(result, id):
    return next(task for task in result.tasks if task.id == id)


def losers(result):
    return [task.id for task in result.tasks if task.score < task.max_score]


def lead(result, id):
    return next(check.failure for check in task(result, id).checks if check.failure)


def line_of(text, fragment):
    return next(number for number, line in enumerate(text.split("\n"), 1) if fragment in line)


def copy_course(course, folder, *edits):
    """A copy with its bank. Each edit is (file, old, new)."""
    shutil.copytree(course.root, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file, old, new in edits:
        text = (folder / file).read_text()
        assert old in text
        (folder / file).write_text(text.replace(old, new, 1))
    return folder


def write_class(folder, sources):
    for student, text in sources.items():
        (folder / student).mkdir(parents=True, exist_ok=True)
        (folder / student / "stats.py").write_text(text)
    return folder


def command(*arguments):
    return [sys.executable, "-m", "grader", *map(str, arguments)]


def run(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=300, **options)
