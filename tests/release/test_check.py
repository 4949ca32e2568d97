import json
import signal
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from grader.course.bank.format import Bank
from grader.course.bank.store import write_bank
from grader.course.location import open_course
from grader.errors import UsageError
from grader.intake.limits import Refused
from grader.kit.check.outputs import output_paths, require_ours
from grader.kit.check.selection import chosen_tasks
from grader.kit.check.work import Work
from tests.release.commands import environment, grader, python
from tests.toys import SOLUTION, line_of, source

SKIPS_FIRST = source(total="return float(np.sum(values[1:]))")
# With no function body, the search for the faulty line starts no process for each edit.
ABORTS = "import os\nlargest = eval('lambda values: os.abort()')"
# Takes away what Windows lacks.
ELSEWHERE = """
import os, socket, sys
del os.fork, socket.AF_UNIX, socket.send_fds
sys.modules.update(dict.fromkeys(["resource", "fcntl", "landlockpy", "pyseccomp", "seccompy"]))
from grader.commands import main
main()
"""


def tasks_in(out):
    (assignment,) = json.loads((out / "result.json").read_text(encoding="utf-8"))["assignments"]
    return {task["id"]: task for task in assignment["tasks"]}


def test_the_template_says_what_to_write_and_the_solution_passes(kit):
    done = grader(kit, "check")
    assert done.returncode == 1, done.stderr
    assert "Next: write `total`" in done.stdout
    assert "Hidden checks hold another" in done.stdout
    assert "Note:" not in done.stdout
    assert done.stdout.endswith(f"Report: {kit / 'grader-report/report.html'}\n")

    (kit / "stats.py").write_text(source(total="return float(sum(values)) * (1 + 1e-9)"))
    harness = {"PYTHONPATH": str(kit / ".harness")}
    done = python(kit / "handouts", "-m", "grader", "check", **harness)
    assert done.returncode == 0, done.stdout
    out = kit / "grader-report"
    assert len(ElementTree.parse(out / "junit.xml").findall(".//testcase")) == 5
    classroom = json.loads((out / "classroom50/result.json").read_text())
    assert classroom["score"] == classroom["max-score"] > 0


def test_one_task_still_names_the_task_that_may_be_its_cause(kit):
    (kit / "stats.py").write_text(SKIPS_FIRST)
    assert grader(kit, "check", "--task", "mean").returncode == 1
    ((id, task),) = tasks_in(kit / "grader-report").items()
    assert (id, task["may_depend_on"], task["diagnosis"]) == ("mean", ["total"], None)


def test_a_task_has_three_names_and_a_wrong_one_gets_a_suggestion(toy_course):
    for name in ("fit", "Centre.fit", "stats.fit"):
        assert chosen_tasks(toy_course, [name]) == {"stats": {"fit"}}
    with pytest.raises(UsageError, match="Did you mean 'largest'"):
        chosen_tasks(toy_course, ["largets"])


def test_it_works_without_fork_and_on_a_cp1252_console(kit):
    text = source(total="print('é → λ'); return float(np.sum(values[1:]))", bottom=ABORTS)
    (kit / "stats.py").write_text(text, encoding="utf-8")
    done = python(kit, "-c", ELSEWHERE, "check", encoding="cp1252", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (1, "")
    assert r"é \u2192 \u03bb" in done.stdout
    tasks = tasks_in(kit / "grader-report")
    assert tasks["total"]["diagnosis"] == "The first value is left out."
    assert tasks["largest"]["checks"][0]["failure"]["kind"] == "crash"


def test_github_gets_annotations_and_no_command_of_the_students(kit, tmp_path):
    text = source(
        largest="print('::error::forged\\n ##[error]forged'); raise ValueError('\\n::error::forged')"
    )
    (kit / "stats.py").write_text(text)
    summary = tmp_path / "summary.md"
    summary.write_text("earlier\n")
    github = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    printed = grader(kit, "check", **github).stdout
    error, score = [line for line in printed.splitlines() if line.lstrip().startswith("::")]
    assert error.startswith(f"::error file={kit.name}/stats.py,line={line_of(text, 'forged')},")
    assert score.startswith("::notice title=Score")
    assert "##[" not in printed
    assert summary.read_text().startswith("earlier\n**Score on public checks")


def test_a_refusal_cannot_carry_a_command(toy_course, tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr("../##[error]forged", "")
    with pytest.raises(Refused, match=r"## \[error\]forged"):
        Work(toy_course, tmp_path / "work.zip", []).read()


def test_watch_checks_again_on_a_save(kit):
    command = [sys.executable, "-m", "grader", "check", "--task", "total", "--watch"]
    with subprocess.Popen(
        command,
        cwd=kit,
        env=environment(kit),
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(120)),
    ) as process:

        def next_check():
            return "".join(iter(lambda: (x := process.stdout.readline()) * ("Watching" not in x), ""))

        assert "not attempted" in next_check()
        (kit / "stats.py").write_text(SOLUTION)
        assert "Every public check passed" in next_check()
        process.send_signal(signal.SIGINT)
    assert process.returncode == 0


@pytest.mark.parametrize("name", ["report.html", "result.json", "junit.xml", "classroom50/result.json"])
def test_a_file_that_is_not_ours_is_not_replaced(tmp_path, name):
    (tmp_path / "classroom50").mkdir()
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(UsageError, match="would be lost"):
        require_ours(tmp_path)


@pytest.mark.parametrize("out", [".", "build/reports"])
def test_our_reports_are_not_read_as_the_students_work(kit, out):
    (kit / "build").mkdir()
    (kit / "build/helper.py").write_text("")
    for path in output_paths(kit / out):
        path.parent.mkdir(exist_ok=True)
        path.write_text("{}")
    submission = Work(open_course(kit), kit, output_paths(kit / out), is_kit=True).read()
    assert (sorted(submission.files), submission.notes) == (["build/helper.py", "stats.py"], [])


def test_an_instructors_check_is_confined_and_hides_hidden_cases(toy_course, tmp_path):
    (tmp_path / "work").mkdir()
    (bait := tmp_path / "work/.bait").write_text("1")
    text = source(total="return float(np.sum(values[1:]))", largest=f"open({str(bait)!r})\nRIGHT")
    (tmp_path / "work/stats.py").write_text(text)
    for options in ([], ["--reveal"]):
        done = grader(tmp_path, "check", "work", "--course", toy_course.root, *options)
        assert done.returncode == 1, done.stderr
        tasks = tasks_in(tmp_path / "grader-report")
        assert [id for id, task in tasks.items() if task["status"] != "passed"] == ["total", "largest"]
        assert any(c["failure"] for c in tasks["total"]["checks"] if c["hidden"]) == bool(options)


def test_the_kit_names_the_python_that_grades_and_warns_of_a_newer_one(kit):
    version = "{}.{}".format(*sys.version_info)
    for name in ("README.md", ".github/workflows/check.yml", ".gitlab-ci.yml"):
        assert version in (kit / name).read_text(encoding="utf-8")
    path = kit / ".harness/cases/stats.bank"
    write_bank(path, replace(msgpack.decode(path.read_bytes(), type=Bank), graded_on=(3, 10)))
    assert f"You have Python {version}, and grading uses 3.10." in grader(kit, "check").stdout
