"""An assignment's pytest files, joined to its configuration and its bank. Importing this imports pytest."""

from collections.abc import Callable, Collection, Sequence

from grader.course.bank.format import Bank, StoredCheck
from grader.course.config import AssignmentConfig
from grader.course.importing import definitions_of
from grader.course.location import SOLUTION_FOLDER, Course
from grader.pytests import nodeid_of
from grader.pytests.excerpts import PytestFiles
from grader.pytests.inside_client import checked, run_inside
from grader.pytests.outcomes import Questions
from grader.pytests.outside import run_outside
from grader.pytests.prepared import PreparedTest, PreparedTests
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Outcome, Probe
from grader.sandbox.runner import Runner
from grader.source.imports import with_packages
from grader.source.scan import module_name


class BankTests:
    """The checks of a bank that are pytest tests."""

    def __init__(self, course: Course, assignment: AssignmentConfig, bank: Bank) -> None:
        self.checks = [check for task in bank.tasks.values() for check in task.checks if check.test]
        public = [nodeid_of(check.cases[0].arguments) for check in self.checks if not check.hidden]
        self.prepared = prepared_tests(course, assignment, public)

    def of(self, check: StoredCheck) -> PreparedTest:
        return self.prepared.of(nodeid_of(check.cases[0].arguments))

    def put(
        self,
        check: StoredCheck,
        runner: Runner,
        cases: list[bytes],
        seconds: float,
        budget: Budget,
        watched: Sequence[str] = (),
    ) -> list[Outcome]:
        """An outcome for each case, up to and including the first whose fault is fatal."""
        assert check.test
        test = self.of(check)
        questions = Questions(cases, seconds, budget, check.hidden, watched, check.test.object_places)
        if check.test.inside or runner.live_module:
            return [*run_inside(test, runner, questions)]
        return [*run_outside(test, runner, questions, may_change_inputs=check.test.changes_inputs)]

    def debug(self, check: StoredCheck, put: Callable[[Probe], Outcome]) -> Outcome:
        """For a student who runs pytest. `put` runs a probe on one case, in this process."""
        assert check.test
        test = self.of(check)
        return checked(test, put(test.live_probe), check.test.object_places, seconds=0)


def prepared_tests(course: Course, assignment: AssignmentConfig, public: Collection[str]) -> PreparedTests:
    """`public` has the node ids of those that students get."""
    main_module = module_name(assignment.task_files[0]) if len(assignment.task_files) == 1 else ""
    # By each module of the student's or given to them, what `import *` is to give of it.
    modules: dict[str, list[str]] = {}
    for file in [*assignment.task_files, *course.given_modules(assignment)]:
        modules |= {name: [] for name in with_packages(module_name(file))}
    for file, names in definitions_of(assignment).items():
        modules[module_name(file)] = list(names)
    if main_module:
        modules[main_module] += [name for name in assignment.given if "." not in name]
    folder = course.folder(assignment)
    files = PytestFiles(folder, modules, folder / SOLUTION_FOLDER)
    return PreparedTests(files, main_module, assignment.files, public)
