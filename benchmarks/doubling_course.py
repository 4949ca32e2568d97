"""Three weeks of trivial tasks, for timing what happens around the grading."""

from collections.abc import Sequence

WEEKS, TASKS = ("one", "two", "three"), "abcdef"


def source(wrong: str | None) -> str:
    return "".join(f"def {task}(x):\n    return {3 if task == wrong else 2} * x\n" for task in TASKS)


def course_files(*other_tasks: str, weeks: Sequence[str] = WEEKS) -> dict[str, str]:
    """Every week also gets the other tasks, given as YAML."""
    tasks = ", ".join([*(f"{{id: {task}, points: 5}}" for task in TASKS), *other_tasks])
    checks = "".join(
        f"{t} = Task('{t}')\n{t}.check('v', 'It doubles.', [{{'x': 2}}, {{'x': 5}}])\n" for t in TASKS
    )
    files = {"assignments.yaml": "seed: 1\nhidden_seed: 582903417760214\nassignments:\n"}
    for week in weeks:
        files["assignments.yaml"] += f"  - {{id: {week}, tasks: [{tasks}]}}\n"
        files[f"reference/{week}/{week}.py"] = source(None)
        files[f"reference/{week}/checks.py"] = f"from grader.authoring import Task\n{checks}"
    return files
