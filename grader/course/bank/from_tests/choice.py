"""Why a test has to run inside. It stays outside only if nothing shows that a verdict could differ.

No part of the choice rests on how long anything took, so that every machine makes the same one.
"""

import sys
import types

from grader.course.bank.from_tests.collecting import beside_solution
from grader.course.bank.from_tests.solution_run import SolutionRun
from grader.course.bank.selection import in_turns
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.course.task_variants import task_variants
from grader.pytests import PASSED
from grader.pytests.inside_client import run_inside
from grader.pytests.outcomes import PytestOutcome, Questions, quietly
from grader.pytests.outside import run_outside
from grader.pytests.prepared import PreparedTest
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner
from grader.source.edits.variants import Variant

# With these a test looks at more than answers. It may pass on the solution either way, as one that wants no
# warning does, so no run would show the difference.
_WATCHERS = """
    capsys capsysbinary capfd capfdbinary caplog recwarn monkeypatch tmp_path tmp_path_factory tmpdir tempfile
    warns deprecated_call assertWarns assertLogs assertNoLogs filterwarnings catch_warnings simplefilter
    errstate seterr mock redirect_stdout redirect_stderr stdout stderr stdin doctest
    shares_memory may_share_memory writeable tracemalloc process_time setrecursionlimit torch
"""
# Each variant costs two processes for each test.
_VARIANTS_OF_A_TASK, _CASES_FOR_A_VARIANT = 16, 3
# Calls of functions, about two seconds' worth. So tests that train a model get fewer variants, or none.
_CALLS_OF_A_TASK = 2_000_000
_LEAST_SECONDS, _TIME_MARGIN = 0.2, 20  # only to stop a variant that would never end


def obstacle_on_solution(test: PreparedTest, outside: list[PytestOutcome]) -> str:
    """`outside` is how it went there, on the cases that it passes inside."""
    for word in _WATCHERS.split():
        if word in test.words:
            return f"it uses {word}"
    for outcome in outside:
        if outcome.obstacle:
            return outcome.obstacle
    if any(outcome.answer != PASSED and not has_timed_out(outcome) for outcome in outside):
        return "the solution passes it only there"
    return ""


def has_timed_out(outcome: PytestOutcome) -> bool:
    return outcome.fault is not None and outcome.fault.kind == "timeout"


def try_variants(code: CourseCode, task: TaskConfig, solution: Runner, runs: list[SolutionRun]) -> None:
    """Give a reason to each test whose verdicts on a variant of the solution depend on where it runs."""
    # A test to which only numbers and texts cross cannot tell them from copies.
    runs = [run for run in runs if not (run.reason or run.fails_inside) and run.shares_values]
    if not runs:
        return
    calls = sum(_calls_made(code, run) for run in runs)
    count = min(_VARIANTS_OF_A_TASK, _CALLS_OF_A_TASK // max(calls, 1))
    file = code.assignment.file_of(task)
    for variant in _each_kind_in_turn(task_variants(code, task))[:count]:
        with solution.with_files(solution.files | {file: variant.source.encode()}) as runner:
            for run in runs:
                if not run.reason and _differs(runner, run):
                    run.reason = f"it would else misjudge a solution with the line `{variant.after.strip()}`"


def _calls_made(code: CourseCode, run: SolutionRun) -> int:
    """By the test and the solution, on its largest case. The count stops once it rules out every variant."""
    calls = 0

    def count(frame: types.FrameType, event: str, _: object) -> None:
        nonlocal calls
        # What an import does depends on which bytecode the machine has stored.
        if event in ("call", "c_call") and not frame.f_code.co_filename.startswith("<frozen importlib"):
            calls += 1
            if calls > _CALLS_OF_A_TASK:
                sys.setprofile(None)

    profiler = sys.getprofile()
    try:
        with quietly(code.folder):
            opened = beside_solution(code, run.prepared.compiled)
            opened.run(run.cases[-1], before=lambda case: sys.setprofile(count))
    finally:
        sys.setprofile(profiler)
    return calls


def _each_kind_in_turn(variants: list[Variant]) -> list[Variant]:
    by_kind: dict[str, list[Variant]] = {}
    for variant in variants:
        by_kind.setdefault(variant.kind, []).append(variant)
    return in_turns(list(by_kind.values()))


def _differs(variant: Runner, run: SolutionRun) -> bool:
    seconds = max(_LEAST_SECONDS, _TIME_MARGIN * run.seconds)
    largest = run.cases[-_CASES_FOR_A_VARIANT:]
    verdicts = []
    for way in (run_outside, run_inside):
        questions = Questions(largest, seconds, Budget(10 * seconds), object_places=run.object_places)
        outcomes = way(run.prepared, variant, questions)
        if any(outcome.fault and outcome.fault.is_fatal for outcome in outcomes):
            return False
        verdicts.append([outcome.answer == PASSED for outcome in outcomes])
    return verdicts[0] != verdicts[1]
