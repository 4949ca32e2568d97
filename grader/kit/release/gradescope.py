"""Gradescope's autograder.zip: the course with its banks, a harness, and the two scripts."""

import io
import shlex
import zipfile
from collections.abc import Callable
from pathlib import Path

from grader.course.bank.store import bank_files, open_banks, stored_sources
from grader.course.launcher import can_confine
from grader.course.location import KIT_HARNESS, Course
from grader.errors import UsageError
from grader.grading.points import ungraded
from grader.kit.release.autograder import STOPPED
from grader.kit.release.harness import gradescope_harness
from grader.kit.release.new_course import course_files
from grader.kit.release.requirements import exact_requirements
from grader.kit.release.text_files import fill
from grader.outputs import Outputs
from grader.pipeline.solution import require_solution_passes
from grader.report.ci.gradescope import gradescope_results
from grader.software import PYTHON

ARCHIVE = "autograder.zip"


def write_autograder(course: Course, out: Path, announce: Callable[[str], None] = lambda text: None) -> Path:
    outputs = Outputs(out)
    outputs.require_room([ARCHIVE])
    if any((folder / KIT_HARNESS).is_dir() for folder in (out.resolve(), *out.resolve().parents)):
        raise UsageError(
            f"{out} is in a student kit, and {ARCHIVE} holds the solutions. Name another folder."
        )
    require_solution_passes(course, open_banks(course, announce), confine=can_confine(course))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(_files(course).items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the modes count
            entry.external_attr = (0o100755 if name in ("setup.sh", "run_autograder") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    outputs.write({ARCHIVE: buffer.getvalue()})
    return out / ARCHIVE


def _files(course: Course) -> dict[str, bytes]:
    values = {
        "ids": shlex.join(a.id for a in course.assignments),
        "python": PYTHON,
    }
    files = {name: fill(name, **values) for name in ("setup.sh", "run_autograder")}
    files["requirements.txt"] = "".join(f"{line}\n" for line in exact_requirements(course)).encode()
    files["unfinished.json"] = gradescope_results(ungraded(course, "", STOPPED)).encode()
    files |= {f"course/{name}": content for name, content in course_files(course).items()}
    for assignment in course.assignments:  # checks may also read files from outside reference/
        for name in stored_sources(course, assignment).opened:
            if (course.root / name).is_file():
                files[f"course/{name}"] = (course.root / name).read_bytes()
    files |= {f"harness/{name}": content for name, content in gradescope_harness(files).items()}
    return files | {f"course/.bank/{bank.name}": bank.read_bytes() for bank in bank_files(course)}
