"""A class on the penguins notebook of examples/, against `otter run` with a few tests of the same tasks."""

import json
import shutil
import zipfile
from functools import partial
from pathlib import Path

from benchmarks.timing import GRADER, by_turns, report, seconds_each, timed, write_files
from benchmarks.whole_course import grade

EXAMPLES = Path(__file__).parents[1] / "examples"
# Three students in five have one mistake.
VERSIONS = [
    (".mean()  #", ".median()  #"),
    ("> 45", "< 45"),
    ("ddof=0)\\n", "ddof=1)\\n"),
    ("", ""),
    ("", ""),
]
OTTER_TESTS = {
    "mean_mass": "mean_mass.sort_index().equals(penguins.groupby('species').body_mass_g.mean())",
    "long_billed": "bool(long_billed == (penguins[penguins.sex == 'female'].bill_length_mm > 45).mean())",
    "standardise": "bool(standardise(*[penguins[MEASUREMENTS]] * 2).std(ddof=0).round(6).eq(1).all())",
    "predict_species": "int(sum(predict_species(penguins, penguins[MEASUREMENTS]) == penguins.species)) > 62",
}


def _autograder(path: Path, data: Path) -> Path:
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("otter_config.json", "{}")
        archive.write(data, f"files/{data.name}")
        for name, test in OTTER_TESTS.items():
            suites = [{"cases": [{"code": f">>> {test}\nTrue"}], "type": "doctest"}]
            archive.writestr(
                f"tests/{name}.py", f"OK_FORMAT = True\ntest = { {'name': name, 'suites': suites}!r}"
            )
    return path


def measure(folder: Path, otter: Path, size: int, sample: int, turns: int) -> None:
    course = Path(shutil.copytree(EXAMPLES, folder / "course"))
    source = course / "reference/penguins"
    text, files = (source / "penguins.ipynb").read_text(encoding="utf-8"), {}
    for number in range(size):
        notebook = json.loads(text.replace(*VERSIONS[number % len(VERSIONS)]))
        notebook["cells"][1]["source"] = f"# {number}\n" + "".join(notebook["cells"][1]["source"])
        files[f"s{number:04}/penguins.ipynb"] = json.dumps(notebook)
    download, only = write_files(folder / "class", files), ("--assignment", "penguins")
    timed(GRADER, "release", "--out", folder / "kit", *only, cwd=course)  # as before any real class
    write_files(folder / "warm", {"s/penguins.ipynb": text})
    (ours,) = by_turns([partial(grade, download, *only, course=course)], turns)

    archive = _autograder(folder / "autograder.zip", source / "penguins.csv")

    def run_otter(student: Path) -> None:
        timed(
            otter,
            "run",
            "--autograder",
            archive,
            "--no-logo",
            student / "penguins.ipynb",
            cwd=student,
            env={"PATH": str(otter.parent)},
        )

    run_otter(folder / "warm/s")
    theirs = size * seconds_each(run_otter, sorted(download.iterdir())[:sample])
    figure = f"{theirs / ours:.1f}x ({ours:.1f} s against {theirs:.0f} s)"
    report(f"the penguins notebook, a class of {size}, against `otter run`", figure, "20x")
