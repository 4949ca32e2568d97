"""Each way of confining shuts every door. All targets are canaries made here, and harmless if reached."""

import ast
import contextlib
import dataclasses
import os
import socket
import subprocess

import pytest

from grader.course.bank.store import open_banks
from grader.course.launcher import open_launcher, prove_confinement, settings_for
from grader.errors import UsageError
from grader.pipeline import Grader
from grader.sandbox.limits import Limits
from tests.toys import SOLUTION, grade, losers, source

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")

ATTEMPTS = {
    "read the reference": "open(reference).read()",
    "read the bank": "open(bank, 'rb').read()",
    "read a neighbour": "open(canary).read()",
    "list a neighbour": "os.listdir(os.path.dirname(canary))",
    "read the harness": "open(harness).read()",
    "read through a link": "os.symlink(canary, 'soft'); open('soft').read()",
    "read through a hard link": "os.link(canary, 'hard')",
    "read another process": "open(f'/proc/{bystander}/cmdline').read()",
    "write outside": "open(canary + '.new', 'w')",
    "truncate": "os.truncate(canary, 0)",
    "truncate on opening": "os.open(canary, os.O_RDONLY | os.O_TRUNC)",
    "change a mode": "os.chmod(canary, 0o666)",
    "change a time": "os.utime(canary)",
    "signal": "os.kill(bystander, 0)",
    "arrange a signal": "fcntl.fcntl(1, fcntl.F_SETOWN, bystander)",
    "change another's limits": "resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
    "set its own limits": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "connect": "socket.create_connection(('127.0.0.1', port), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "send from a pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', mailbox)",
    "fork": "os.fork() or posix._exit(0)",
    "run a program": "subprocess.run(['/bin/true'])",
}
PRYING = """
import fcntl, os, posix, resource, socket, subprocess
from grader.sandbox import denials
denials.REASONS.clear()  # so that the kernel's refusals are what is tested
worked = []
for name, attempt in {attempts}.items():
    try:
        exec(attempt, globals() | {targets})
        worked.append(name)
    except (OSError, ValueError):
        pass
raise ValueError(worked)
"""


@contextlib.contextmanager
def grader_with(course, **changes):
    settings = dataclasses.replace(settings_for(course, confine=True), **changes)
    with open_launcher(settings) as launcher:
        prove_confinement(launcher)
        yield Grader(course, open_banks(course), launcher)


@pytest.fixture
def pry(toy_course, tmp_path):
    """Gives the attempts that worked."""
    import grader.errors

    (tmp_path / "canary").write_text("canary")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as mailbox,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        mailbox.bind("")  # the system picks a name
        targets = {
            "reference": str(toy_course.reference / "stats/stats.py"),
            "bank": str(next(toy_course.bank_folder.glob("*.bank"))),
            "harness": grader.errors.__file__,
            "canary": str(tmp_path / "canary"),
            "bystander": bystander.pid,
            "mailbox": mailbox.getsockname(),
            "port": listener.getsockname()[1],
        }
        text = PRYING.format(attempts=ATTEMPTS, targets=targets)
        yield lambda grader: ast.literal_eval(
            grade(grader, text).assignments[0].notes[0].text.partition("Error: ")[2]
        )


@pytest.mark.parametrize(
    ("abi", "layer"),
    [
        (1000, "landlock"),
        (4, "landlock (ABI 4)"),
        (1, "landlock (ABI 1)"),
        pytest.param(0, "chroot", marks=as_root),
    ],
)
def test_every_attempt_fails_and_honest_code_passes(toy_course, pry, abi, layer):
    honest = source(
        top="import lzma, os, numpy as np; open(os.devnull, 'w').write('x'); np.fft.fft([1]); open('x', 'w')"
    )
    with grader_with(toy_course, max_landlock_abi=abi) as grader:
        assert pry(grader) == []
        result = grade(grader, honest)
    assert (losers(result), result.assignments[0].notes) == ([], [])
    assert result.provenance.confinement[0].startswith(layer)
    assert [os.path.exists(each.setup.folder) for each in grader.launcher.sources.values()] == [False]  # noqa: PTH110


def test_every_attempt_works_without_confinement(toy_course, pry):
    with grader_with(toy_course, confine=False) as grader:
        assert pry(grader) == list(ATTEMPTS)


def test_the_canary_notices_an_open_door(toy_course):
    settings = settings_for(toy_course, confine=False)
    with open_launcher(settings) as launcher:
        launcher.layers.append("claimed")
        launcher.settings = dataclasses.replace(settings, confine=True)
        with pytest.raises(UsageError, match=r"could write outside.*open a socket.*read .*reference"):
            launcher.proved_source(toy_course.assignments[0]).start(Limits())


def test_a_secret_among_the_libraries_stays_closed(toy_course):
    import calendar

    secret = calendar.__file__
    with grader_with(toy_course, secrets=[secret]) as grader:
        assert losers(grade(grader, source(largest=f"open({secret!r})\nRIGHT"))) == ["largest"]
    with grader_with(toy_course) as grader:
        assert losers(grade(grader, source(largest=f"open({secret!r})\nRIGHT"))) == []


def test_without_confinement_grading_is_refused_unless_asked_for(toy_course, tmp_path, monkeypatch):
    from click.testing import CliRunner

    from grader.commands import main

    monkeypatch.delattr(os, "fork")  # as on Windows
    (tmp_path / "stats.py").write_text(SOLUTION)
    arguments = [
        "check",
        str(tmp_path / "stats.py"),
        "--course",
        str(toy_course.root),
        "--out",
        str(tmp_path / "o"),
    ]
    refused = CliRunner().invoke(main, arguments)
    assert refused.exit_code == 2
    assert "--unconfined" in refused.output
    assert "Podman" in refused.output
    assert CliRunner().invoke(main, [*arguments, "--unconfined"]).exit_code == 0
