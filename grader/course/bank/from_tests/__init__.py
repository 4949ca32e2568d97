"""From an assignment's pytest files to stored checks. Start with `recording.py`.

| Module | What it finds out about a test, from the solution |
| --- | --- |
| `collecting` | Its task, its points and its cases. |
| `choice` | Whether it has to run inside, beside the student's code. |
| `dummies` | Which constant answers would pass it. |
| `guides` | The calls that it makes, from which a student gets a hint and a faulty line. |
"""

from grader.course.bank.format import Bank

MARKED_INSIDE = "it is marked so"  # the reason to run inside that needs no telling


def inside_news(assignment: str, bank: Bank) -> list[str]:
    """What the author should know of the tests that run inside without being marked so."""
    reasons = {}
    for task in bank.tasks.values():
        for check in task.checks:
            if check.test and check.test.inside not in ("", MARKED_INSIDE):
                reasons[check.name] = check.test.inside
    if not reasons:
        return []
    listed = "".join(f"\n  {name}, since {reason}" for name, reason in reasons.items())
    return [
        f"These tests of {assignment} will run inside the sandbox, beside the student's code:{listed}\n"
        "A determined student's code can read such a test, even a hidden one. "
        "Mark a test with `@pytest.mark.inside` to accept that, and it is not listed again."
    ]
