"""A run that is stopped or broken loses nothing, leaves nothing behind, and can be carried on."""

import contextlib
import errno
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from grader.course.location import open_course
from grader.errors import UsageError
from grader.term import regrading
from grader.term.folder import OutputFolder
from grader.term.records import Records
from tests.intake.downloads import write_files
from tests.term.test_runs import grade_class, moves, outputs
from tests.term.test_whole_term import CHECKS, LAX
from tests.toys import command, write_class

SIZE = 6
RIGHT = "def f(x):\n    return 2 * x\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "assignments.yaml": "seed: 1\nhidden_seed: 582903417760214\n"
        "assignments: [{id: stats, tasks: [{id: f, points: 50}]}]",
        "reference/stats/stats.py": RIGHT,
        "reference/stats/checks.py": CHECKS.format(LAX),
    }
    folder = tmp_path_factory.mktemp("course")
    return open_course(write_files(folder, {name: text.encode() for name, text in files.items()}))


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    slow = f"import time; time.sleep(0.1)\n{RIGHT}"
    return write_class(tmp_path_factory.mktemp("class"), {f"s{n}": f"{slow}# s{n}" for n in range(SIZE)})


@pytest.fixture(scope="module")
def undisturbed(course, download, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    grade_class(course, download, out)
    return outputs(out)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def results_stored(out):
    database = OutputFolder(out).database
    if not database.exists():
        return 0
    with contextlib.closing(Records(database)) as records:
        return len(records.stored_results.all())


def parents():
    """Of the processes that are alive."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            found |= {} if state == "Z" else {int(stat.parent.name): int(parent)}
    return found


def descendants(pid, family):
    children = [child for child, parent in family.items() if parent == pid]
    return children + [further for child in children for further in descendants(child, family)]


@pytest.mark.parametrize("blow", ["interrupt", "kill", "kill a worker", "kill a zygote"])
def test_the_same_command_carries_on(course, download, undisturbed, tmp_path, blow):
    out, temporary = tmp_path / "out", tmp_path / "tmp"
    temporary.mkdir()
    jobs = 1 if blow.startswith("kill a") else 2
    arguments = command("grade", download, "--out", out, "--course", course.root, "--jobs", jobs)
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(
        arguments,
        env=environment,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        wait_until(lambda: results_stored(out))
        family = parents()
        started = descendants(process.pid, family)
        if blow == "interrupt":
            os.killpg(process.pid, signal.SIGINT)
        else:
            victim = {"kill": process.pid, "kill a worker": started[0]}.get(blow) or descendants(
                started[0], family
            )[0]
            os.kill(victim, signal.SIGKILL)
    assert (process.returncode == 0) == blow.startswith("kill a")
    wait_until(lambda: not set(started) & set(parents()))
    assert list(temporary.iterdir()) == []
    assert all(json.loads(path.read_text())["score"] == 50 for path in out.glob("results/*.json"))
    finished_before = results_stored(out)
    assert grade_class(course, download, out).run_afresh == SIZE - finished_before
    assert outputs(out) == undisturbed


def test_a_full_disk_leaves_no_half_written_file(course, download, undisturbed, tmp_path, monkeypatch):
    write_bytes = Path.write_bytes

    def filling(path, content):
        if b'"student":"s2"' in content:
            write_bytes(path, content[:50])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", filling)
        grade_class(course, download, tmp_path)
    assert outputs(tmp_path).items() <= undisturbed.items()
    assert grade_class(course, download, tmp_path).run_afresh == 0
    assert outputs(tmp_path) == undisturbed


def test_our_own_failure_exports_no_grade_and_is_tried_again(course, download, tmp_path, monkeypatch):
    run_job = regrading.run_job

    def failing(records, grader, job):
        return (
            os._exit(1)
            if b"# s1" in records.files.get(job.files)["stats.py"]
            else run_job(records, grader, job)
        )

    with monkeypatch.context() as patch:
        patch.setattr(regrading, "run_job", failing)
        summaries = grade_class(course, download, tmp_path).summaries
    assert [(s.student, s.state) for s in summaries if s.state != "graded"] == [("s1", "grader_error")]
    (row,) = [line for line in (tmp_path / "grades.csv").read_text().splitlines() if line.startswith("s1,")]
    assert ",0" not in row
    assert moves(grade_class(course, download, tmp_path)) == [
        ("s1", None, 50, "a grader error was put right")
    ]


def test_a_second_run_on_one_folder_is_turned_away(course, download, tmp_path):
    OutputFolder(tmp_path).claim()
    with OutputFolder(tmp_path).locked(), pytest.raises(UsageError, match="Another run"):
        grade_class(course, download, tmp_path)
    assert outputs(tmp_path) == {}
