"""One function and five fixed cases: what is left is each tool's own overhead."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import report, seconds_each, timed, write_files
from benchmarks.whole_course import grade

SOLUTION = '''import numpy as np


def entropy(y):
    """In bits."""
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return float(-(shares * np.log2(shares)).sum())
'''
CASES = [([0, 1], 1.0), ([0, 0], 0.0), ([0, 1, 2, 3], 2.0), ([0, 0, 1, 2], 1.5), ([0, 0, 0, 1], 0.811278)]
COURSE = {
    "assignments.yaml": """seed: 1
hidden_seed: 2
assignments: [{id: bits, tasks: [{id: entropy, points: 5}]}]
""",
    "reference/bits/bits.py": SOLUTION,
    "reference/bits/checks.py": f"""from grader.authoring import Task
entropy = Task("entropy")
entropy.check("examples", "It is in bits.", [{{"y": y}} for y, _ in {CASES}])
""",
}
GRADESCOPE_UTILS = f"""import sys, unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, ".")
import bits

class Entropy(unittest.TestCase):
    @weight(5)
    def test_examples(self):
        for y, expected in {CASES}:
            self.assertAlmostEqual(bits.entropy(y), expected, 3)

JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Entropy))
"""
CHECK50 = {
    ".cs50.yml": "check50: true",
    "__init__.py": f'''import check50, check50.py

@check50.check()
def examples():
    """It is in bits."""
    bits = check50.py.import_("bits.py")
    if any(abs(bits.entropy(y) - expected) > 1e-3 for y, expected in {CASES}):
        raise check50.Failure("wrong")
''',
}


def measure(folder: Path, size: int, sample: int) -> None:
    course = write_files(folder / "course", COURSE)
    for number in range(size):
        source = SOLUTION.replace("log2", "log") if number % 5 < 3 else SOLUTION
        write_files(folder / "class" / f"s{number:04}", {"bits.py": f"{source}# {number}\n"})
    grade(write_files(folder / "warm", {"s/bits.py": SOLUTION}), course=course)
    ours = grade(folder / "class", course=course).seconds

    tools = folder / "tools/bin"
    subprocess.run([sys.executable, "-m", "venv", tools.parent], check=True)
    install = ["install", "--quiet", "numpy", "gradescope-utils==0.5.0", "check50==3.5.0"]
    subprocess.run([tools / "pip", *map(str, install)], check=True, capture_output=True)
    write_files(folder, {"run_tests.py": GRADESCOPE_UTILS})
    checks = write_files(folder / "checks", CHECK50)
    commands: dict[str, list[object]] = {
        "gradescope-utils": [tools / "python", folder / "run_tests.py"],
        "check50": [tools / "check50", "--offline", "--dev", checks, "-o", "json"],
    }
    students = sorted((folder / "class").iterdir())[:sample]
    for name, command in commands.items():
        timed(*command, cwd=folder / "warm/s")
        theirs = size * seconds_each(partial(_run_in, command), students)
        figure = f"{theirs / ours:.1f}x ({ours:.1f} s against {theirs:.0f} s)"
        report(f"one function, a class of {size}, against {name}", figure, "5x or more")


def _run_in(command: list[object], student: Path) -> None:
    timed(*command, cwd=student, ok=1)
