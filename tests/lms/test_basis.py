"""Which tasks an edit to a course's files reaches."""

import pytest

from grader.course.bank.format import Bank, StoredCase, StoredCheck, StoredTask
from grader.data import wire
from grader.data.pattern_codec import encode_pattern
from grader.data.patterns import one_of, pattern
from grader.result import AssignmentResult, Provenance, TaskResult
from grader.term.basis import basis_of
from grader.term.stored_results import stored_result, tasks_to_rerun
from grader.term.term import Term
from tests.intake.downloads import write_files
from tests.lms.classes import course_in

FILES = {
    "lab.py": b"",
    "checks/_shared.py": b"",
    "checks/_drawn.py": b"",
    "figures.py": b"from .checks._drawn import X\n",
    "checks/fit.py": b"",
    "checks/predict.py": b"from ..lab import fit\n",
    "mistakes/fit.py": b"",
    "mistakes/predict.py": b"from .fit import X\n",
}


@pytest.mark.parametrize(
    ("file", "added", "reached"),
    [
        ("lab.py", b"X = 1", {"checks", "feedback"}),
        ("lab.py", b"# a remark", set()),
        ("checks/_shared.py", b"X = 1", set()),  # the bank tells which checks it reaches
        ("checks/_drawn.py", b"X = 1", {"checks", "feedback"}),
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


@pytest.mark.parametrize(
    ("statuses", "accepted", "rerun"),
    [
        ("passed failed carried", [1.5], ["fit"]),
        ("passed failed passed", one_of([1.5, 2.5]), ["fit"]),
        ("passed failed carried", one_of([1.5, 2.5]), None),  # another solution may now stand in
        ("failed passed carried", [1.5], ["fit"]),
        ("carried failed passed", [1.5], None),
    ],
)
def test_a_task_that_fails_is_run_again_only_if_an_edited_check_can_move_it(
    tmp_path, statuses, accepted, rerun
):
    course = course_in(tmp_path, task=", {id: score, points: 1, uses: [predict, fit]}")
    (assignment,) = course.assignments

    def state(n):
        case = StoredCase(wire.encode_case({"n": n}), b"", encode_pattern(pattern(accepted)))
        tasks = {task.id: StoredTask(target=task.id, parameters=(), checks=[]) for task in assignment.tasks}
        tasks["fit"].checks = [StoredCheck(name="a", rule="A.", probe=None, cases=[case], weight=1)]
        bank = Bank(digest="", probes="", tasks=tasks)
        return basis_of(course, assignment, bank, confine=True)[0], bank

    result = AssignmentResult(id="lab", tasks=[])
    for task, status in zip(assignment.tasks, statuses.split(), strict=True):
        causes = ["predict"] * (status == "carried")
        result.tasks.append(
            TaskResult(id=task.id, status="passed" if causes else status, carried_from=causes)
        )
    stored = stored_result(result, {"lab": state(1)[0]}, Provenance())
    with Term.held(tmp_path / "out", course, []) as term:
        term.records.results.put("key", result)
        assert tasks_to_rerun(term.records, "key", stored, assignment, *state(2)) == rerun
