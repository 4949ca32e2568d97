"""A catalogue does not depend on the solution's text, and a broken entry costs only itself."""

import ast
import re
import shutil
import subprocess
import sys

import pytest

from grader.authoring import Mistake
from grader.course.bank.store import open_banks
from grader.course.code import CourseCode
from grader.course.known_mistakes import known_in
from grader.course.location import builtin_root, open_course
from grader.grading.wrong_programs import broken_mistakes, record
from grader.pipeline import Grader, Scope
from grader.source.edits.written import Stale, edited
from grader.submission import Submission
from tests.toys import SOLUTION, copy_course, source

TOTAL = '''
import math

from grader.authoring import Catalogue, either

from ..stats import _as_array

wrong = Catalogue("total")
POWER = 2


@wrong.function
def squares(values):
    """Those are
    squares."""
    return math.fsum(_as_array(values) ** POWER) + either(0, 7)


@wrong.function
def misspelt(values):
    """It uses a name that does not exist."""
    return summ(values)


cubes = wrong.edit("_as_array( values )", "values ** 3")
"""Those are cubes."""

stale = wrong.edit("values.sum()", "0")
"""The base has no such code."""

silent = wrong.edit("_as_array(values)", "1")
'''


@pytest.fixture
def toy_with(toy_course, toy_grader, tmp_path):
    def make(name, total=TOTAL, start=None):
        root = copy_course(start or toy_course, tmp_path / name)
        (root / "reference/stats/mistakes.py").unlink(missing_ok=True)
        (folder := root / "reference/stats/mistakes").mkdir(exist_ok=True)
        for file, text in {"base": SOLUTION, "total": total, "mean": "import nowhere"}.items():
            (folder / f"{file}.py").write_text(text)
        course = open_course(root)
        return Grader(course, open_banks(course), toy_grader.launcher)

    return make


def test_functions_and_edits_are_recognised_beside_broken_entries(toy_with):
    grader = toy_with("course")
    for body, hint in [("sum(values**2) + 7", "Those are squares."), ("sum(values**3)", "Those are cubes.")]:
        work = Submission(student="s", files={"stats.py": source(total=f"return {body}").encode()})
        (result,) = grader.grade(work, {"stats": ["total"]}, Scope(mending=False)).tasks
        assert result.diagnosis == hint
        assert any(check.failure for check in result.checks)
    total = grader.suites["stats"].tasks["total"]
    assert [each.id for each in record(total) if "." not in each.id] == ["squares", "cubes"]
    said = "\n".join(broken_mistakes(total))
    assert all(
        word in said for word in ("nowhere", "'misspelt' raises NameError", "'stale' edits", "'silent'")
    )


def test_an_edit_replaces_whole_pieces_of_code():
    code = "def f(é, k=1):\n    if é:\n        g(é)\n    return (\n        é + k\n    ) * 2\n"
    changed = edited(code, {"g(é)": "a = 1\nb = 2", "é+k": "é - k", "k=1": "k=0"})
    expected = "def f(é, k=0): if é: a = 1 b = 2 return (é - k) * 2"
    assert ast.unparse(ast.parse(changed)).split() == expected.split()
    for edits in ({"é": "0"}, {"k * 2": "0"}, {"é + k": "0", "(é + k) * 2": "1"}):
        with pytest.raises(Stale):
            edited(code, edits)
    assert "return 0" in Mistake("f", "zero", "", {"return (é + k) * 2": "return 0"}).apply(code)


def test_reformatting_the_course_and_renaming_in_a_solution_break_no_mistake(tmp_path):
    def programs(root):
        course = open_course(root)
        for code in (CourseCode(course, assignment) for assignment in course.assignments):
            known = known_in(code)
            yield [(m.task, m.id, m.explanation) for m in known.entries if known.program_of(m)]
            yield [ast.dump(ast.parse(known.program_of(m))) for m in known.entries[::10]]
            assert not known.broken and not known.unreadable

    shutil.copy(builtin_root() / "assignments.yaml", tmp_path)
    shutil.copytree(builtin_root() / "reference", tmp_path / "reference")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--isolated", "-qn", tmp_path], check=True)
    for path in (tmp_path / f"reference/{id}/{id}.py" for id in ("naive_bayes", "decision_tree", "adaboost")):
        renamed = re.sub(r"\b(totals|scores|sizes|hypothesis|_tallies)\b", r"\1_2", path.read_text())
        assert renamed != path.read_text()
        path.write_text(renamed)
    assert list(programs(tmp_path)) == list(programs(builtin_root()))
