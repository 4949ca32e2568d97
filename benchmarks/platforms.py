"""Runs the grader on stand-ins for other systems, and fails unless each gives the marks of a native run.

    python -m benchmarks.platforms [container] [gvisor] [wine]

As root on Debian, with the packages debootstrap, podman, runc, runsc, wine and wine64, and with micromamba.
What it downloads is kept in .platforms/, or in $GRADER_PLATFORMS.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

from benchmarks.timing import write_files

ROOT = Path(__file__).resolve().parents[1]
STORE = Path(os.environ.get("GRADER_PLATFORMS") or ROOT / ".platforms")
GRADER = [sys.executable, "-m", "grader"]
AS_ON_A_MAC = [sys.executable, "-c", "import os; del os.fork; from grader.commands import main; main()"]
USER = 4242
SOLUTION = '''import asyncio
from multiprocessing.pool import ThreadPool

import numpy as np


def mean_of(column):
    """The mean of a column of table.csv."""
    return float(np.loadtxt("table.csv", delimiter=",")[:, column].mean())


def sizes(xs):
    """The size of each number."""
    with ThreadPool() as pool:
        return asyncio.run(asyncio.to_thread(pool.map, abs, xs))
'''
COURSE = {
    "assignments.yaml": """seed: 1
hidden_seed: 4718281828459045
cases_per_task: {public: 8, hidden: 8}
limits: {scratch_mb: 4}
assignments:
  - {id: week, files: [table.csv], tasks: [{id: mean_of, points: 4}, {id: sizes, points: 6}]}
  - {id: groups, allowed_imports: [sklearn], tasks: [{id: spread, points: 5}]}
""",
    "reference/week/week.py": SOLUTION,
    "reference/week/table.csv": "1,2\n3,5\n",
    "reference/week/handout.md": "# The week",
    "reference/week/checks.py": """from hypothesis import strategies as st
from grader.authoring import Task
mean_of, sizes = Task("mean_of"), Task("sizes")
mean_of.check("columns", "It gives the mean.", [{"column": 0}, {"column": 1}])
sizes.check("lists", "It gives each size.", st.fixed_dictionaries({"xs": st.lists(st.integers(-9, 9))}))
""",
    "reference/groups/groups.py": '''from sklearn.cluster import KMeans


def spread(points):
    """The inertia of two clusters."""
    return KMeans(2, n_init=5, random_state=0).fit(points).inertia_
''',
    "reference/groups/checks.py": """from grader.authoring import Task
spread = Task("spread")
spread.check("line", "It gives the inertia.", [{"points": [[0], [1], [8], [10]]}])
""",
}
_HOARD = """import tempfile, time
    kept = [(file := tempfile.TemporaryFile(buffering=0), file.write(bytes(10**6))) for _ in range(9)]
    time.sleep(1)
    return float("""
WORK = {
    "right": SOLUTION,
    "wrong": SOLUTION.replace("abs,", "int,"),
    "starts_a_process": SOLUTION.replace("import ThreadPool", "import Pool as ThreadPool"),
    "hoards": SOLUTION.replace("return float(", _HOARD),
}


def run(*command: object, cwd: Path | None = None, ok: int = 0, **variables: object) -> str:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, input=b"", capture_output=True)
    output = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode != ok:
        sys.exit(f"{command} gave status {done.returncode}:\n{output}")
    return output


def require_same(what: str, found: object, native: object) -> None:
    if found != native:
        sys.exit(f"{what}: {found}\nis not, as expected: {native}")
    print(f"{what}: as expected", flush=True)


def results(out: Path) -> dict[str, object]:
    """All that the staff's results say, but for what graded them."""
    found = {
        str(path.relative_to(out)): json.loads(path.read_bytes()) for path in out.glob("staff/results/*.json")
    }
    assert len(found) >= len(WORK)
    return {name: result | {"provenance": None} for name, result in found.items()}


def container(course: Path, work: Path) -> None:
    """`grader grade` where there is no `fork`, in Podman, with Landlock and then without."""
    settings = {
        "storage.conf": f'[storage]\ndriver="overlay"\ngraphroot="{STORE}/layers"\nrunroot="{STORE}/running"',
        "containers.conf": '[containers]\nnetns="host"\n'
        'default_ulimits=["nofile=1024:1024", "nproc=512:512"]\n'
        '{}[engine]\nruntime="runc"\ncgroup_manager="cgroupfs"\nevents_logger="none"',
    }
    refusal = {"names": ["landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO"}
    (work / "old.json").write_text(json.dumps({"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [refusal]}))
    base = "localhost/ml-grader-base"
    podman: dict[str, Any] = {
        "CONTAINERS_STORAGE_CONF": work / "storage.conf",
        "CONTAINERS_CONF": work / "containers.conf",
        "GRADER_ENGINE": "podman",
        "GRADER_BASE_IMAGE": base,
    }
    run(*GRADER, "grade", "class", "--out", work / "native", "--jobs", 1, cwd=course)
    for layer, profile in (("landlock", ""), ("chroot", f'seccomp_profile="{work}/old.json"\n')):
        write_files(work, {name: text.format(profile) for name, text in settings.items()})
        if base not in run("podman", "images", **podman):
            run("podman", "import", _debian(), base, **podman)
        out = work / f"out, {layer}"
        out.mkdir()
        os.chown(out, USER, USER)
        run(*AS_ON_A_MAC, "grade", "class", "--out", out, "--jobs", 1, cwd=course, **podman)
        require_same(f"container, {layer}: results", results(out), results(work / "native"))
        layers = {
            json.loads((out / name).read_bytes())["provenance"]["confinement"][0] for name in results(out)
        }
        require_same(f"container, {layer}: layer", {name.split()[0] for name in layers}, {layer})
        require_same(f"container, {layer}: owner", {path.stat().st_uid for path in out.rglob("*")}, {USER})


def _debian() -> Path:
    """A base image that needs no registry of images, and installs packages as this machine does."""
    if not (base := STORE / "base").exists():
        packages = "--include=python3-venv,python-is-python3,ca-certificates"
        run("debootstrap", "--variant=minbase", packages, "bookworm", base)
    certificates = "etc/ssl/certs/ca-certificates.crt"
    shutil.copyfile(f"/{certificates}", base / certificates)
    (base / "etc/pip.conf").write_text(f"[global]\ncert = /{certificates}\n")
    run("tar", "-cf", STORE / "base.tar", "-C", base, ".")
    return STORE / "base.tar"


def gvisor(course: Path, work: Path) -> None:
    """The Gradescope zip: set up natively, then run natively and under gVisor."""
    run(*GRADER, "release", "--target", "gradescope", "--out", work / "zip", cwd=course)
    root = work / "autograder"
    zipfile.ZipFile(next((work / "zip").glob("*.zip"))).extractall(root / "source")
    run("bash", root / "source/setup.sh", AUTOGRADER_ROOT=root)
    script = f"bash {root}/source/run_autograder > /dev/null; cat {root}/results/results.json"
    runsc = ("runsc", "--root", work / "runsc", "--network=none", "--ignore-cgroups", "do")
    for student in WORK:
        shutil.copytree(course / "class" / student, root / "submission", dirs_exist_ok=True)
        marks = []
        for before in ((), runsc):
            output = run(*before, "bash", "-c", script, AUTOGRADER_ROOT=root)
            result = json.JSONDecoder().raw_decode(output)[0]
            marks.append([(test["name"], test.get("score"), test.get("status")) for test in result["tests"]])
            shutil.rmtree(root / "results", ignore_errors=True)
        require_same(f"gVisor, {student} ({result.get('score')} points)", marks[1], marks[0])


def wine(course: Path, work: Path) -> None:
    """The kit, on the Windows build of Python."""
    kit, python = work / "kit", STORE / "winpy"
    windows: dict[str, Any] = {"WINEPREFIX": STORE / "wine", "WINEDEBUG": "-all"}
    run(*GRADER, "release", "--assignment", "week", "--out", kit, cwd=course)
    if not python.exists():
        create = ("micromamba", "create", "-y", "-p", python, "--platform", "win-64", "-c", "conda-forge")
        run(*create, "python=3.12", CONDA_OVERRIDE_WIN=10)
    if not (python / "Lib/site-packages/numpy").exists():
        needed = [line for line in metadata.requires("ml-grader") or [] if ";" not in line]
        foreign = ("--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:")
        target = ("--target", python / "Lib/site-packages")
        # Wine 8 lacks functions that later builds of NumPy call, and that _wmi does.
        run(
            sys.executable,
            "-m",
            "pip",
            "install",
            *foreign,
            *target,
            *needed,
            "colorama",
            "tzdata",
            "numpy==2.1.3",
        )
        (python / "DLLs/_wmi.pyd").unlink(missing_ok=True)
        run("wine", "winecfg", "-v", "win10", **windows)
    for student in list(WORK)[:3]:
        (kit / "week.py").write_text(WORK[student])
        verdicts = []
        for before in ([sys.executable], ["wine", python / "python.exe"]):
            status, search = int(student != "right"), {"PYTHONPATH": kit / ".harness", **windows}
            run(*before, "-m", "grader", "check", cwd=kit, ok=status, **search)
            (graded,) = json.loads((kit / "grader-report/result.json").read_bytes())["assignments"]
            verdicts.append(
                [(task["status"], task["score"], task.get("diagnosis")) for task in graded["tasks"]]
            )
            shutil.rmtree(kit / "grader-report")
            # pytest runs the code in its own process, where nothing is refused.
            run(*before, "-m", "pytest", "-q", cwd=kit, ok=int(student == "wrong"), **search)
        require_same(
            f"Wine, {student} ({[status for status, _, _ in verdicts[1]]})", verdicts[1], verdicts[0]
        )


def main(names: list[str]) -> None:
    STORE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        course = write_files(Path(folder, "course"), COURSE)
        for student, text in WORK.items():
            files = {"week.py": text, "groups.py": COURSE["reference/groups/groups.py"]}
            write_files(course / "class" / student, files)
        for trial in (container, gvisor, wine):
            if not names or trial.__name__ in names:
                (work := Path(folder, trial.__name__)).mkdir()
                trial(course, work)


if __name__ == "__main__":
    main(sys.argv[1:])
