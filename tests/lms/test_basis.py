"""Which tasks an edit to a course's files reaches."""

import pytest

from grader.course.bank.format import Bank, StoredTask
from grader.lms.term.basis import basis_of
from tests.intake.downloads import write_files
from tests.lms.classes import course_in

FILES = {
    "lab.py": b"",
    "checks/_shared.py": b"",
    "checks/fit.py": b"",
    "checks/predict.py": b"from ..lab import fit\n",
    "mistakes/fit.py": b"",
    "mistakes/predict.py": b"from .fit import X\n",
}


@pytest.mark.parametrize(
    ("file", "added", "reached"),
    [
        ("checks/fit.py", b"X = 1", {"fit checks", "fit feedback"}),
        ("checks/fit.py", b"# a remark", set()),
        ("checks/_shared.py", b"X = 1", {"checks", "feedback"}),
        ("checks/_shared.py", b"fit.check('a', 'A.', [])", {"feedback"}),
        ("mistakes/predict.py", b"X = 1", {"predict feedback"}),
        ("mistakes/fit.py", b"X = 1", {"fit feedback", "predict feedback"}),
    ],
)
def test_an_edit_reaches_the_tasks_that_use_the_file(tmp_path, file, added, reached):
    course = course_in(tmp_path)
    tasks = {id: StoredTask(target=id, parameters=(), checks=[]) for id in ("fit", "predict")}

    def digests(files):
        write_files(tmp_path / "reference/lab", files)
        basis, _ = basis_of(
            course, course.assignments[0], Bank(digest="", probes="", tasks=tasks), confine=True
        )
        by_task = {
            f"{id} {part}": getattr(basis, f"task_{part}")[id]
            for id in tasks
            for part in ("checks", "feedback")
        }
        return by_task | {"checks": basis.checks, "feedback": basis.feedback}

    before, after = digests(FILES), digests({file: FILES[file] + added})
    assert {name for name in before if before[name] != after[name]} == reached
