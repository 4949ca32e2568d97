"""Why a test has to run inside. It stays outside only if nothing shows that a verdict could differ."""

import itertools
from collections.abc import Iterator

from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.pytests import PASSED
from grader.pytests.ways import PreparedTest, PytestOutcome, Questions
from grader.sandbox.channel import Budget
from grader.sandbox.runner import Runner
from grader.source.edits.variants import Variant
from grader.variants.of_task import task_variants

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
_SECONDS_OF_A_TASK = 2  # so tests that train a model get fewer variants, or none
_LEAST_SECONDS, _TIME_MARGIN = 0.2, 20  # for a variant, which may never end


def obstacle_on_solution(test: PreparedTest, outside: list[PytestOutcome]) -> str:
    """`outside` is how it went there, on the cases that it passes inside."""
    for word in _WATCHERS.split():
        if word in test.words:
            return f"it uses {word}"
    for outcome in outside:
        if outcome.obstacle:
            return outcome.obstacle
    if any(outcome.answer != PASSED for outcome in outside):
        return "the solution passes it only there"
    return ""


def variant_runners(
    code: CourseCode, task: TaskConfig, solution: Runner, seconds: float
) -> Iterator[tuple[str, Runner]]:
    """A few of the task's variants, of as many kinds as may be, each with its edit.

    `seconds` is what the solution takes on one case of each test.
    """
    count = min(_VARIANTS_OF_A_TASK, int(_SECONDS_OF_A_TASK / max(seconds, 0.001)))
    file = code.assignment.file_of(task)
    others = tuple(other.target for other in code.assignment.tasks if other is not task)
    by_kind: dict[str, list[Variant]] = {}
    for variant in task_variants(solution.files[file].decode(), task.target, others):
        by_kind.setdefault(variant.kind, []).append(variant)
    in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*by_kind.values())))
    for variant in itertools.islice(in_turn, count):
        with solution.with_files(solution.files | {file: variant.source.encode()}) as runner:
            yield variant.after.strip(), runner


def differs_on(
    runner: Runner, test: PreparedTest, cases: list[bytes], object_places: list[str], seconds: float
) -> bool:
    """Whether the two ways give a variant other verdicts. `seconds` is what a case takes the solution."""
    limit = max(_LEAST_SECONDS, _TIME_MARGIN * seconds)
    sample = cases[-_CASES_FOR_A_VARIANT:]  # the largest
    outside = test.outside(runner, Questions(sample, limit, Budget(limit), object_places=object_places))
    if any(outcome.fault and outcome.fault.is_fatal for outcome in outside):
        return False
    with test.with_own_process(runner) as apart:
        inside = test.inside(apart, Questions(sample, limit, Budget(10 * limit), object_places=object_places))
    if any(outcome.fault and outcome.fault.is_fatal for outcome in inside):
        return False
    return [each.answer == PASSED for each in outside] != [each.answer == PASSED for each in inside]
