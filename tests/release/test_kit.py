import dataclasses
import re
import sys
import tomllib

import pytest
import yaml
from msgspec.structs import replace

from grader.course.bank.store import bank_path, open_banks, write_bank
from grader.course.known_mistakes import known_in
from grader.course.launcher import open_launcher, settings_for
from grader.course.location import open_course
from grader.errors import UsageError
from grader.kit.release.handouts import handout_files
from grader.kit.release.kit import write_kit
from grader.kit.release.public_code import public_code
from grader.kit.release.requirements import KIT_PACKAGES
from grader.pipeline import Grader
from tests.release.commands import edit
from tests.toys import SOLUTION, copy_course, grade, source

MEDIAN = "sorted(range(len(values)), key=lambda at: values[at], reverse=True)[len(values) // 2]"


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def edited(toy_course, tmp_path):
    """The toy course with text added to its files. It keeps the toy's bank, which saves drawing one."""

    def make(**additions):
        root = copy_course(toy_course, tmp_path / "course")
        for name, text in additions.items():
            file = "handout.md" if name == "handout" else f"{name}.py"
            with (root / "reference/stats" / file).open("a", encoding="utf-8") as stream:
                stream.write(f"\n{text}\n")
        course = open_course(root)
        write_bank(bank_path(course, course.assignments[0]), open_banks(toy_course)["stats"])
        return course

    return make


def test_a_search_of_the_kit_finds_no_secret(toy_course, released_kit):
    files, bank = files_in(released_kit), open_banks(toy_course)["stats"]
    checks = [check for task in bank.tasks.values() for check in task.checks]
    everything = b"\n".join(files.values())
    cases = {
        hidden: {c.arguments for k in checks if k.hidden == hidden for c in k.cases} for hidden in (0, 1)
    }
    assert all(case in everything for case in cases[0])
    assert cases[1] - cases[0]
    assert not any(case in everything for case in cases[1] - cases[0])
    for secret in (
        *("8675309123456789", bank.digest, "a remark for staff", str(toy_course.root)),
        *("np.sum(_as_array", "total(values * weights)", "np.argmin(values", "values[1:]))", "follows_own"),
    ):
        assert secret.encode() not in everything
    course_code = {name.rpartition("/")[2] for name in files if name.startswith(".harness/course/")}
    assert course_code == {"laws.py", "probes.py", "strategies.py"}


def test_a_kit_ships_nothing_that_only_staff_run(released_kit):
    staff_only = "builtin|audit|lms|canvas|term/|marking|scaffold|release|class_page|builder|reduction"
    unused = "pytests/[a-z]|pandas_forms|variants/|landlock|authoring/inputs/like"  # by this course
    assert not [name for name in files_in(released_kit) if re.search(f"{staff_only}|{unused}", name)]


def test_the_kit_does_not_depend_on_the_hidden_seed(toy_course, released_kit, tmp_path):
    config = replace(toy_course.config, hidden_seed=2718281828459045)
    write_kit(dataclasses.replace(toy_course, config=config, bank_override=tmp_path), tmp_path / "kit")
    assert files_in(tmp_path / "kit") == files_in(released_kit)


def test_the_kit_asks_for_what_it_imports_and_its_workflows_follow_its_readme(released_kit):
    project = tomllib.loads((released_kit / ".harness/pyproject.toml").read_text())["project"]
    names = {re.match(r"\w+", line)[0] for line in project["dependencies"] if "linux" not in line}
    assert names == set(KIT_PACKAGES.values())
    sources = [path.read_text() for path in (released_kit / ".harness/grader").rglob("*.py")]
    imported = {
        name
        for text in sources
        for name in re.findall(r"(?m)^(?:from (\w+)\S* import|import (\w+))", text)
        for name in name
    }
    # These come with another package, or serve only confinement or an assignment that allows them.
    rest = {"", "grader", "markupsafe", "landlockpy", "pyseccomp", "pandas", "matplotlib", "sklearn"}
    assert imported - sys.stdlib_module_names - rest <= set(KIT_PACKAGES)
    setup = re.search(r"```sh\n(.*)\n```", (released_kit / "README.md").read_text())[1]
    github = yaml.safe_load((released_kit / ".github/workflows/check.yml").read_text())["jobs"]["check"]
    gitlab = yaml.safe_load((released_kit / ".gitlab-ci.yml").read_text())["check"]
    commands = [step["run"] for step in github["steps"] if "run" in step]
    assert commands == gitlab["script"] == [setup, "grader check"]


def test_the_kit_and_the_instructor_agree_on_every_known_mistake(toy_grader, released_kit):
    def verdicts(result):
        return {
            (task.id, check.id): "failed" if check.carried_forward else check.status
            for task in result.tasks
            for check in task.checks
            if not check.hidden
        }

    course = open_course(released_kit)
    variants = {m.id: m.apply(SOLUTION) for m in known_in(toy_grader.suites["stats"].code).usable}
    variants["a variant"] = source(mean="return total(values + weights) / total(weights)")
    with open_launcher(settings_for(course, confine=False)) as launcher:
        in_kit = Grader(course, open_banks(course), launcher)
        for id, text in variants.items():
            theirs, ours = grade(in_kit, text), grade(toy_grader, text)
            assert verdicts(theirs) == verdicts(ours)
            (found,) = [task.mistake for task in theirs.tasks if task.mistake]
            assert found == id or (id == "a variant" and found.startswith("general.variant."))


@pytest.mark.parametrize(
    ("additions", "message"),
    [
        ({"laws": "from . import stats"}, r"laws.py, line 12: .*stats.py"),
        ({"strategies": "def f():\n    from .checks import mean"}, r"strategies.py, line 16: .*checks.py"),
        ({"laws": "from . import more", "more": "from grader.authoring import Mistake"}, r"more.py"),
        ({"handout": "`return int( np.argmax( values ) )`"}, r"stats.md holds the code of `largest`"),
        (
            {"laws": "def top(values):\n    return int(np.argmax(values))"},
            r"laws.py holds the code of `largest`",
        ),
        (
            {
                "mistakes": "MISTAKES = [Mistake('largest', 'm', "
                "'return int(np.argmax(values))', {'gmax': 'gmin'})]"
            },
            r"stats.bank holds the code of `largest`",
        ),
        ({"strategies": "# 8_675_309_123_456_789"}, r"strategies.py holds the hidden seed"),
        (
            {
                "handout": f"Not {MEDIAN}",
                "mistakes": f"MISTAKES = [Mistake('largest', 'm', '', {{'np.argmax(values)': {MEDIAN!r}}})]",
            },
            "holds the code of the mistake 'm'",
        ),
    ],
)
def test_a_leak_is_refused_and_nothing_is_written(edited, tmp_path, additions, message):
    with pytest.raises(UsageError, match=message):
        write_kit(edited(**additions), tmp_path / "kit")
    assert not (tmp_path / "kit").exists()


def test_a_hidden_case_in_a_public_module_is_refused(edited, tmp_path):
    course = edited(strategies="TIES = [{'values': np.array([1.0, 3.0, 3.0])}]")
    bank = open_banks(course)["stats"]
    bank.tasks["largest"].checks[-1].hidden = True
    write_bank(bank_path(course, course.assignments[0]), bank)
    with pytest.raises(UsageError, match=r"defines a hidden case of largest\.ties"):
        write_kit(course, tmp_path / "kit")


def test_public_code_brings_the_data_that_it_names(edited):
    course = edited(strategies="DATA = 'public.csv'")
    for name in ("public.csv", "private.csv"):
        (course.reference / "stats" / name).write_text("1")
    assert [name for name in public_code(course) if name.endswith(".csv")] == ["stats/public.csv"]


def test_releasing_again_keeps_what_is_not_ours(toy_course, kit):
    (kit / "LICENCE").write_text("Mine.")
    write_kit(toy_course, kit)
    assert (kit / "LICENCE").read_text() == "Mine."
    (kit / "answers.py").write_text(SOLUTION)
    (kit / "old.bank").write_bytes(bank_path(toy_course, toy_course.assignments[0]).read_bytes())
    with pytest.raises(
        UsageError, match=r"(?s)answers\.py holds the code of `total`.*old\.bank holds a hidden"
    ):
        write_kit(toy_course, kit)
    edit(kit / "stats.py", "raise NotImplementedError", "return 1")
    with pytest.raises(UsageError, match=r"would be lost: stats\.py"):
        write_kit(toy_course, kit)
    with pytest.raises(UsageError, match="the course's own files"):
        write_kit(toy_course, toy_course.root)


def test_a_handout_is_a_page_with_formulas_and_images(edited):
    course = edited(handout="It costs $5 or $6. $a < b$ <script>\n\n$$\\frac{1}{2}$$\n\n![plot](a%20b.svg)")
    (course.reference / "stats/a b.svg").write_text("<svg/>")
    files = handout_files(course, course.assignments[0])
    page = files["stats.html"].decode()
    assert files["a b.svg"] == b"<svg/>"
    assert (page.count("<math"), page.count("<mfrac>"), page.count("<script")) == (4, 1, 0)
    assert "It costs $5 or $6." in page


def test_a_broken_formula_is_reported_at_its_line(edited):
    course = edited(handout="$\\left( x$")
    with pytest.raises(UsageError, match=r"handout\.md, line 5"):
        handout_files(course, course.assignments[0])


def test_given_code_may_repeat_a_gap_but_a_handout_may_not(tmp_path):
    call = "sorted(data, reverse=True)[:2]"
    folder = tmp_path / "reference" / "lab"
    folder.mkdir(parents=True)
    (folder / "checks.py").write_text("from grader.authoring import Task\nTask('top').check('value', 'R.')")
    (folder / "handout.md").write_text(f"Try\n\ntop = {call}\n")
    (folder / "lab.py").write_text(f"data = [1, 2, 3]\ntop = {call}  # SOLUTION\n")
    tasks = "[{id: top, points: 1, hidden: [value]}]"
    config = f"seed: 1\nhidden_seed: 31415926535\nassignments: [{{id: lab, tasks: {tasks}}}]"
    (tmp_path / "assignments.yaml").write_text(config)
    with pytest.raises(UsageError, match=r"See its line `top = sorted"):
        write_kit(open_course(tmp_path), tmp_path / "kit")
    (folder / "handout.md").write_text("Find the top two.")
    with (folder / "lab.py").open("a") as file:
        file.write(f"data = [4, 5, 6]\nagain = {call}\n")
    write_kit(open_course(tmp_path), tmp_path / "kit")
    assert f"again = {call}" in (tmp_path / "kit" / "lab.py").read_text()
