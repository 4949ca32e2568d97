"""The audit must be able to say no."""

import ast

from grader.audit.exams import MistakesTogether
from grader.audit.programs import combined, reach
from tests.toys import SOLUTION, copy_course, run, source


def test_a_sound_course_passes_and_hears_what_is_still_weak(toy_course):
    done = run("audit", "--course", toy_course.root, "--jobs", 1)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "The checks are sound.")
    assert "1 of 1     pairs of known mistakes" in done.stdout
    assert "fit: code that ignores `average` passes every check" in done.stdout
    assert "only your own solution was tried" in done.stdout


def test_each_kind_of_unsoundness_is_reported_at_once(toy_course, tmp_path):
    stale = (
        'Mistake("mean", "a", "", {"gone": ""}), Mistake("mean", "b", "", {"weights is None": "nothing"}),'
    )
    root = copy_course(
        toy_course,
        tmp_path / "c",
        ("reference/stats/mistakes.py", '"np.argmin"', '"np.nanargmax"'),
        (
            "reference/stats/mistakes.py",
            "MISTAKES = [",
            f'MISTAKES = [{stale} Mistake("totl", "c", "", {{}}),',
        ),
        ("reference/stats/stats.py", "    return int(np", "    assert len(values) < 999\n    return int(np"),
        (
            "reference/stats/checks.py",
            'Task("mean",',
            'Task("mean", explain=lambda case, answer: case["no"],',
        ),
        ("reference/stats/checks.py", "(total, mean, largest, fit, shift)", "(total, mean, largest, fit)"),
    )
    with (root / "reference/stats/checks.py").open("a") as checks:
        checks.write('shift.check("few", "Two.", [{"values": np.arange(n) ** 2.0} for n in (2, 3)])\n')
    (root / "reference/stats/alternatives").mkdir()
    (root / "reference/stats/alternatives/odd.py").write_text(source(largest="return 0"))
    done = run("audit", "--course", root, "--jobs", 1)
    assert done.returncode == 1
    for finding in [
        "odd.py: largest: 0 of 10",
        "mistake largest.smallest: it fails no public check",
        "- assert len(values) < 999\n    + assert len(values) <= 999",
        "mistake 'a' edits 'gone'",
        "mistake 'b' raises NameError",
        "Did you mean 'total'",
        "mean: `explain` raises",
        "shift: a table of the public answers earns 10 of 10",
        "shift: it has only 2 different cases",
    ]:
        assert finding in done.stdout


def test_two_mistakes_are_combined_and_held_to_their_own_marks(toy_grader):
    both = combined(SOLUTION, source(total="return 1"), source(shift="return 2"))
    assert both == ast.unparse(ast.parse(source(total="return 1", shift="return 2")))
    assert combined(SOLUTION, source(total="return 1"), source(total="return 2")) is None
    exam = MistakesTogether("stats", "pair", both, {"total": (5, None)}, ["total", "mean", "fit", "shift"])
    assert [problem.split()[0] for problem in exam.take(toy_grader).problems] == ["total", "shift"]


def test_a_change_reaches_the_tasks_that_can_run_it(toy_course):
    reached = reach(SOLUTION, toy_course.assignments[0])
    assert [id for id in reached if "_as_array" in reached[id]] == ["total", "mean", "fit", "shift"]
