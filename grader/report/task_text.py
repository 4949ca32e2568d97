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
    """What is wrong, then at most one cause, and only then the example, whose data may be long."""
    failed, lead = task.failed_rows, task.lead
    blocks = [wrap(failed[0].rule, width, "Test: " if failed[0].is_bare_name else "Rule: ") if failed else []]
    if lead:
        blocks[0] += _reason(lead, width)
    for sentence in wording.contest_results(task):
        blocks[0] += wrap(sentence, width)
    blocks.append(_cause(task, width))
    if lead:
        caption = ["A simpler input that fails too:"] if lead.is_reduced and lead.code else []
        blocks += [caption + _code(lead.code, SHORT_CODE if short else FULL_CODE), _values(lead, width)]
    closing = [line for sentence in wording.explanations(task) for line in wrap(sentence, width)]
    if len(failed) > 1:
        closing.append(f"{count(len(failed) - 1, 'more check')} failed.")
    return paragraphs([*blocks, closing])


def _cause(task: TaskOutline, width: int) -> list[str]:
    lines = []
    if task.hint_after_reason:
        lines += wrap(task.hint_after_reason, width, "Hint: ")
    elif task.result.observations:
        lines += wrap(task.result.observations[0], width, "Seen: ")
    if task.result.changed_later and wording.later_change(task):
        lines += wrap(wording.later_change(task), width, "Note: ")
        lines += _labelled(" " * 8, task.result.changed_later.text)
    if task.result.edits:
        lines += wrap(wording.faulty_lines(task), width, "Line: ")
        for edit in task.result.edits:
            lines += _labelled(f"{edit.line:>6}  ", edit.code.strip())
            lines += _labelled("     -  ", edit.before) + _labelled("     +  ", edit.after)
    return lines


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


def _reason(failure: Failure, width: int) -> list[str]:
    outcome = wrap(clip(failure.message, 600), width)
    for frame in failure.traceback[-MAX_FRAMES:]:
        outcome += wrap(f"{wording.place(frame.file, frame.line)}, in {frame.function}", width, "  ")
        outcome += _labelled("    ", frame.code.strip())
    return outcome


def _values(failure: Failure, width: int) -> list[str]:
    outcome = _labelled("returned  ", failure.returned) + _labelled("expected  ", failure.expected)
    for index, line in enumerate((failure.working or "").splitlines()[:MAX_LINES]):
        outcome += wrap(line, width, " " * 10 if index else "working   ")
    return outcome + _labelled("printed   ", failure.printed)


def _labelled(label: str, text: str | None) -> list[str]:
    lines = visible(text or "").splitlines()
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [f"... and {len(lines) - MAX_LINES + 1} more lines"]
    return [inert((" " * len(label) if i else label) + clip(line, 300)) for i, line in enumerate(lines)]
