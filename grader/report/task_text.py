"""One task's feedback as plain text, for the terminal and the CI formats."""

import textwrap

from grader.report import wording
from grader.report.outline import TaskOutline
from grader.report.text import clip, count, inert, visible
from grader.result import Failure

MAX_LINES = 12  # of one value, or of printed output
MAX_FRAMES = 4
SHORT_CODE = 1000  # characters
FULL_CODE = 20_000


def wrap(text: str, width: int, first: str = "", rest: str | None = None) -> list[str]:
    """Safe lines of prose. Breaking a line can start one with a command, so that is looked for last."""
    lines = textwrap.wrap(
        visible(text),
        max(width, 40),
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_on_hyphens=False,
    )
    return [inert(line) for line in lines]


def feedback(task: TaskOutline, width: int = 100, *, short: bool = False) -> list[str]:
    """The broken rule, its smallest input, both values, then at most one hint."""
    failed = task.failed_rows
    blocks = [wrap(failed[0].rule, width, "Rule: ")] if failed else []
    if lead := task.lead:
        caption = ["A simpler input that fails too:"] * bool(lead.is_reduced and lead.code)
        blocks += [caption + _code(lead.code, SHORT_CODE if short else FULL_CODE), _outcome(lead, width)]
    closing = []
    if task.result.diagnosis:
        closing += wrap(task.result.diagnosis, width, "Hint: ")
    elif task.result.observations:
        closing += wrap(task.result.observations[0], width, "Seen: ")
    if task.result.edits:
        closing += wrap(wording.faulty_lines(task), width, "Line: ")
        for edit in task.result.edits:
            closing += _labelled(f"{edit.line:>6}  ", edit.code.strip())
            if edit.before or edit.after:
                closing += _labelled("     -  ", edit.before) + _labelled("     +  ", edit.after)
    for sentence in wording.explanations(task):
        closing += wrap(sentence, width)
    if len(failed) > 1:
        closing.append(f"{count(len(failed) - 1, 'more check')} failed.")
    return paragraphs([*blocks, closing])


def paragraphs(blocks: list[list[str]]) -> list[str]:
    """The blocks that have any lines, with a blank line between them."""
    return [line for block in blocks if block for line in ("", *block)][1:]


def _code(code: str, limit: int) -> list[str]:
    if len(code) <= limit:
        return inert(code).splitlines()
    inputs_and_call = code.rpartition("\n\n")[2]
    if len(inputs_and_call) <= limit:
        return ["# The HTML report has the whole of this program.", *inert(inputs_and_call).splitlines()]
    return ["The input is too long to show here. The HTML report has it."]


def _outcome(failure: Failure, width: int) -> list[str]:
    outcome = wrap(clip(failure.message, 600), width)
    for frame in failure.traceback[-MAX_FRAMES:]:
        outcome += wrap(f"{wording.place(frame.file, frame.line)}, in {frame.function}", width, "  ")
        outcome += _labelled("    ", frame.code.strip())
    outcome += _labelled("returned  ", failure.returned) + _labelled("expected  ", failure.expected)
    for index, line in enumerate((failure.working or "").splitlines()[:MAX_LINES]):
        outcome += wrap(line, width, " " * 10 if index else "working   ")
    return outcome + _labelled("printed   ", failure.printed)


def _labelled(label: str, text: str | None) -> list[str]:
    lines = visible(text or "").splitlines()
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [f"... and {len(lines) - MAX_LINES + 1} more lines"]
    return [inert((" " * len(label) if i else label) + clip(line, 300)) for i, line in enumerate(lines)]
