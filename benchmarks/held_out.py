"""How well the marks and feedback hold on solutions that the checks were not written against.

    python -m benchmarks.held_out FOLDER

FOLDER has right/<assignment>/*.py and wrong/<assignment>/<task>--<name>.py. A wrong one's first line
states its mistake; it is printed beside the diagnosis, for a reader to compare.
"""

import sys
from pathlib import Path

import numpy as np

from grader.commands.cores import available_cores
from grader.commands.workers import Failed, Pool
from grader.course.bank.store import open_banks
from grader.course.location import builtin_root, open_course
from grader.pipeline import Grader
from grader.report.outline import outline
from grader.result import Result
from grader.sandbox.launcher import settings_for
from grader.submission import Submission


def grade(grader: Grader, path: Path) -> Result:
    id = path.parent.name
    return grader.grade(Submission(student=path.stem, files={f"{id}.py": path.read_bytes()}), {id: None})


def is_small(code: str) -> bool:
    """At most 6 rows and 2 columns in each array that the shown code assigns."""
    assignments = [line for line in code.replace(",\n", ",").splitlines() if " = np.array(" in line]
    shapes = [
        eval(line.partition(" = ")[2], {"np": np}).shape for line in assignments if line.startswith(SIZED)
    ]
    return all(size <= limit for shape in shapes for size, limit in zip(shape, (6, 2), strict=False))


SIZED = ("X ", "y ", "values ", "weights ", "priors ", "queries ")


def main(folder: Path) -> None:
    course = open_course(builtin_root())
    pool = Pool(course, open_banks(course), settings_for(course, confine=True), available_cores())
    tallies: dict[str, list[bool]] = {}

    def tally(what: str, path: Path, holds: bool, detail: object = "") -> None:
        tallies.setdefault(what, []).append(holds)
        if not holds:
            print(f"NOT {what}: {path.relative_to(folder)} {detail}")

    for path, result in sorted(pool.run(grade, folder.glob("*/*/*.py")), key=lambda pair: pair[0]):
        assert not isinstance(result, Failed), result
        losers = [task.id for task in result.tasks if task.score < task.max_score]
        if path.parents[1].name == "right":
            tally("right, with full marks", path, not losers, losers)
            continue
        (own,) = [task for task in outline(result).tasks if task.result.id == path.stem.partition("--")[0]]
        stated = path.read_text(encoding="utf-8").partition("\n")[0]
        tally("wrong, and losing points", path, own.result.id in losers, stated)
        tally("charged to its own task only", path, losers == [own.result.id], losers)
        tally("diagnosed", path, bool(own.result.diagnosis), stated)
        if own.result.diagnosis:
            print(f"{path.relative_to(folder)}\n  {stated}\n  {own.result.diagnosis}")
        if own.lead:
            tally("shown a small input", path, is_small(own.lead.code))
    for what, outcomes in tallies.items():
        print(f"{sum(outcomes)} of {len(outcomes)} {what}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
