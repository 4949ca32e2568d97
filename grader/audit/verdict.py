"""An audit's findings as text: the mark scheme, what is wrong, what was shown and what was not."""

import textwrap
from collections.abc import Iterator

from grader.audit.plan import PARTS, Audit
from grader.course.bank.format import Bank
from grader.course.code import CourseCode
from grader.course.config import TaskConfig
from grader.grading.points import AUTOMATIC_SHARE, worths
from grader.report.text import count, listing, number
from grader.result import CheckResult

_WIDTH = 110
_SURVIVORS_SHOWN = 3  # of a task, the likeliest slips; most of the others are as right as the solution


def verdict(audit: Audit) -> str:
    """Of an audit that has been run."""
    findings = audit.findings
    codes = [CourseCode(audit.course, assignment) for assignment in audit.course.assignments]
    scheme = [line for code in codes for line in _scheme(code, findings.banks[code.assignment.id])]
    shown = [
        f"{findings.passed[claim]} of {taken} {claim}" for claim, taken in sorted(findings.taken.items())
    ]
    sections = {
        "Mark scheme": scheme,
        "Variants of the solution that pass every check": list(_survivors(audit)),
        "Weak": findings.weaknesses,
        "Faults": findings.problems,
        "Shown": shown,
        "Not shown": list(_untried(audit, codes)),
    }
    blocks = [
        f"{title}:\n" + textwrap.indent("\n".join(lines), "  ") for title, lines in sections.items() if lines
    ]
    ending = "No fault was found in what was tried."
    if findings.problems:
        ending = f"Found {count(len(findings.problems), 'fault')}: see above."
    return "\n\n".join([*blocks, ending])


def _scheme(code: CourseCode, bank: Bank) -> Iterator[str]:
    for task in code.assignment.tasks:
        worth = count(task.points, "bonus point" if task.bonus else "point")
        parts = "marked by hand" if task.manual else _shares(task, bank)
        line = f"{code.assignment.id}.{task.id}, {worth}: {parts}"
        yield from textwrap.wrap(line, _WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def _shares(task: TaskConfig, bank: Bank) -> str:
    stored = bank.tasks[task.id]
    by_name = {check.name: check for check in stored.checks if not check.practice}  # halves share a name
    has_own = not all(check.is_automatic for check in by_name.values())
    checks = [
        CheckResult(
            id=name,
            rule="",
            status="not_run",
            weight=check.weight,
            points=check.points,
            is_automatic=check.is_automatic and has_own,
        )
        for name, check in by_name.items()
    ]
    shares = zip(checks, worths(checks, task.points), strict=True)
    text = ", ".join(f"{check.id} {number(worth)}" for check, worth in shares if not check.is_automatic)
    rules = [check.id for check in checks if check.is_automatic]
    rules += ["arguments_unchanged"] if stored.has_mutable_arguments else []
    return f"{text}; {AUTOMATIC_SHARE:.0%} off for {' or '.join(rules)}" if rules else text


def _untried(audit: Audit, codes: list[CourseCode]) -> Iterator[str]:
    alone = [code.assignment.id for code in codes if not code.alternatives]
    if alone:
        yield (
            f"that any right solution but your own passes in {listing(alone)}. The checks may fail one that "
            "differs in ties, order or rounding. Put one in reference/ID/alternatives/."
        )
    if audit.findings.survivors:
        yield "that the variants above are right. If one is wrong, add a case on which it fails."
    yield "that the inputs are those which your handout allows. Compare the two."
    left_out = [part for part in PARTS if part not in audit.parts]
    if left_out:
        yield f"anything about {listing(left_out)}, which --only left out."
    if audit.is_quick:
        yield "anything about the alternatives, mistakes, variants and placeholders that --quick left out."


def _survivors(audit: Audit) -> Iterator[str]:
    for place, survivors in sorted(audit.findings.survivors.items()):
        listed = survivors if audit.is_thorough else survivors[:_SURVIVORS_SHOWN]
        yield from (place + survivor for survivor in listed)
        if len(survivors) > len(listed):
            yield f"{place}{len(survivors) - len(listed)} more, which --thorough lists"
