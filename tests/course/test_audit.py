"""The audit must be able to say no."""

from tests.toys import copy_course, run, source


def test_the_verdict_gives_the_scheme_and_says_what_was_not_shown(toy_course):
    done = run("audit", "--course", toy_course.root, "--jobs", 1)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "No fault was found in what was tried.")
    shown, _, not_shown = done.stdout.partition("Not shown:")
    assert "stats.largest, 10 points: " in shown
    assert "1 of 1 valid solutions get full marks" in shown
    assert "stats, fit: Centre.__init__ ignores `average`" in shown
    assert "that any right solution but your own passes in stats" in not_shown


def test_each_kind_of_fault_is_reported_at_once(toy_course, tmp_path):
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
        "mistake 'a' edits 'gone'",
        "mistake 'b' raises NameError",
        "Did you mean 'total'",
        "mean: `explain` raises",
        "shift: a table of the public answers earns 10 of 10",
    ]:
        assert finding in done.stdout


def test_a_test_that_placeholders_pass_is_reported(tmp_path):
    files = {
        "assignments.yaml": (
            "seed: 1\nhidden_seed: 2718281828459045\n"
            "assignments: [{id: hw, tasks: [{id: slopes, points: 10}]}]\n"
        ),
        "reference/hw/hw.py": "def slopes(xs):\n    return [2 * x for x in xs]\n",
        "reference/hw/test_hw.py": (
            "from hw import slopes\n"
            "def test_slopes():\n"
            "    assert slopes([1, 2, 3]) == [-slope for slope in slopes([-1, -2, -3])]\n"
            "    assert [len(slopes([1] * n)) for n in (1, 4)] == [1, 4]\n"
        ),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = run("audit", "--course", tmp_path, "--only", "solutions", "--jobs", 1)
    assert "slopes passes with an answer of the right shape that is all 0s" in done.stdout
