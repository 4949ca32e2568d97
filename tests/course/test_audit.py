"""The audit must be able to say no."""

from tests.toys import copy_course, run, source


def test_a_sound_course_passes(toy_course):
    done = run("audit", "--course", toy_course.root, "--jobs", 1)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "The checks are sound.")


def test_each_kind_of_unsoundness_is_reported(toy_course, tmp_path):
    root = copy_course(
        toy_course,
        tmp_path / "c",
        ("reference/stats/mistakes.py", '"np.argmin"', '"np.nanargmax"'),
        ("reference/stats/stats.py", "    return int(np", "    assert len(values) < 999\n    return int(np"),
    )
    (root / "reference/stats/alternatives").mkdir()
    (root / "reference/stats/alternatives/odd.py").write_text(source(largest="return 0"))
    done = run("audit", "--course", root, "--jobs", 1)
    assert done.returncode == 1
    assert "odd.py: largest: 0 of 10" in done.stdout
    assert "mistake largest.smallest: it fails no public check" in done.stdout
    assert "- assert len(values) < 999\n    + assert len(values) <= 999" in done.stdout
