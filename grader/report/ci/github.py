"""GitHub Actions: the step summary, and annotations on the student's lines."""

import re
import string
from pathlib import PurePosixPath

from grader.report import wording
from grader.report.outline import outline
from grader.report.task_text import feedback
from grader.report.text import clip, inert, split_code, visible
from grader.result import Result

MAX_ANNOTATIONS = 10  # of one level, in one step
MAX_ANNOTATION = 4096
MAX_SUMMARY = 250_000  # characters, of up to 4 bytes: a summary above 1 MiB is dropped whole
_PUNCTUATION = str.maketrans({mark: "\\" + mark for mark in string.punctuation} | {"\n": " "})
_IN_TEXT = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_TEXT | str.maketrans({":": "%3A", ",": "%2C"})


def github_summary(result: Result) -> str:
    """Markdown for the file that GITHUB_STEP_SUMMARY names."""
    report = outline(result.for_student())
    next_step = "".join(split_code(wording.next_step(report)))
    parts = [f"**{wording.score_line(report.marks)}**", _literal(next_step)]
    for assignment in report.assignments:
        rows = [
            f"| {_literal(t.name)} | {wording.STATUS[t.result.status]} | {wording.fraction(t.marks)} |"
            for t in assignment.tasks
        ]
        parts.append(f"## {_literal(assignment.title)}: {wording.fraction(assignment.marks)}")
        parts.append("\n".join(["| Task | Status | Points |", "| --- | --- | ---: |", *rows]))
    for task in report.failed:
        parts += [f"### {_literal(task.name)}", _fenced(feedback(task))]
    remarks = wording.remarks(report)
    if remarks:
        parts += ["### Notes", _fenced(remarks)]
    return clip("\n\n".join(filter(None, parts)), MAX_SUMMARY) + "\n"


def github_annotations(result: Result, folder: str = "") -> str:
    """Workflow commands to print, a line each. `folder` is the submission's path in the repository."""
    report = outline(result.for_student())
    lines = []
    for task in report.failed[:MAX_ANNOTATIONS]:
        file, line = task.place or ("", 0)
        where = {"file": str(PurePosixPath(folder, file)), "line": str(line)} if file else {}
        title = f"{task.name} failed ({wording.fraction(task.marks)})"
        lines.append(_command("error", "\n".join(feedback(task, short=True)), **where, title=title))
    level, title = ("notice", "Score") if report.marks.known else ("warning", "Grader error")
    return "\n".join([*lines, _command(level, wording.score_line(report.marks), title=title)])


def _command(level: str, text: str, **properties: str) -> str:
    listed = ",".join(f"{key}={inert(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{clip(inert(text), MAX_ANNOTATION).translate(_IN_TEXT)}"


def _literal(text: str) -> str:
    return visible(text).translate(_PUNCTUATION)


def _fenced(lines: list[str]) -> str:
    text = inert("\n".join(lines))
    fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", text)])))
    return f"{fence}text\n{text}\n{fence}"
