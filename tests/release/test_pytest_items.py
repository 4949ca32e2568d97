import re

from tests.release.commands import edit, python
from tests.toys import SOLUTION, line_of, source


def pytest_in(kit, *arguments, **options):
    return python(kit, "-m", "pytest", "-q", *arguments, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", **options)


def test_the_solution_passes_and_the_template_says_what_is_unwritten(kit):
    done = pytest_in(kit, "-x")
    assert "`total` is not written yet (stats.py, line" in done.stdout
    (kit / "stats.py").write_text(SOLUTION)
    done = pytest_in(kit)
    assert (done.returncode, done.stdout.splitlines()[-1].partition(" in ")[0]) == (0, "18 passed")


def test_each_kind_of_failure_fails_its_own_items(kit):
    text = source(
        total="""
            if len(values) > 12:  # only the live law draws so many
                return float(values[0])
            RIGHT
        """,
        mean="if values.min() < 0: import sklearn\nRIGHT",
        largest="return int(np.argmin(values))",
        shift="values -= self.centre_; return values",
    ).replace("average=mean", "average=np.mean")
    (kit / "stats.py").write_text(text)
    edit(kit / ".harness/course/stats/strategies.py", "size=(3, 12)", "size=(13, 13)")
    printed = pytest_in(kit).stdout
    assert re.findall(r"^FAILED \S+::test_(\S+)", printed, re.MULTILINE) == [
        "total[order_does_not_matter]",
        "mean[negative]",
        "largest[positive]",
        "largest[negative]",
        "largest[ties]",
        "shift[arguments_unchanged]",
    ]
    assert f"stats.py:{line_of(text, 'sklearn')}: in mean" in printed
    assert "sklearn is not allowed in this course" in printed
    assert "print(largest(values))" in printed


def test_the_debugger_stops_in_the_students_code(kit):
    text = source(
        largest="best = int(np.argmin(values))\nreturn best",
        shift="size = 7\nreturn np.linalg.inv(values)",
    )
    (kit / "stats.py").write_text(text)
    chosen = "positive and (largest or shift)"
    printed = pytest_in(
        kit, "--pdb", "-k", chosen, input="p 'best', best >= 0\nc\np 'size', size\nc\n"
    ).stdout
    stops = re.findall(r"^> .*/(\w+\.py)\((\d+)\)(\w+)\(\)", printed, re.MULTILINE)
    assert stops == [
        ("stats.py", str(line_of(text, "return best")), "largest"),
        ("stats.py", str(line_of(text, "linalg")), "shift"),
    ]
    assert "('best', True)" in printed
    assert "('size', 7)" in printed


def test_a_missing_constructor_is_named_in_a_few_lines(kit):
    (kit / "stats.py").write_text(SOLUTION.replace("def __init__", "def _init_"))
    printed = pytest_in(kit, "-x").stdout
    assert "`Centre` has no `__init__`" in printed
    assert len(printed.splitlines()) < 20
