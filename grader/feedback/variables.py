"""A table of the student's variables, line by line, on a small failing case."""

from grader.data import wire
from grader.data.figures import Cell, Table
from grader.data.values import size
from grader.grading.runs import Miss
from grader.mending.child.requests import MAX_STEPS, Follow, LineRun
from grader.sandbox.channel import Budget
from grader.sandbox.messages import Fault
from grader.sandbox.runner import Runner

MAX_VALUES = 20  # in the case
MAX_VARIABLES = 6
_MAX_CASE_BYTES = 4000  # a larger case is not worth decoding to count its values
_MAX_TEXT = 80


def variables_table(runner: Runner, miss: Miss) -> Table | None:
    """None where the case is large or hidden, or the function has no variables to show."""
    task, fault = miss.check.task, miss.outcome.fault
    if miss.check.hidden or miss.check.test or (fault and fault.kind == "crash"):
        return None
    if len(miss.case.arguments) > _MAX_CASE_BYTES or size(wire.decode_case(miss.case.arguments)) > MAX_VALUES:
        return None
    request = Follow(miss.check.call, miss.case.arguments, task.config.target)
    seconds = task.limits.call_seconds
    steps = runner.ask_service("follow", request, list[LineRun], seconds, Budget(seconds))
    if isinstance(steps, Fault):
        return None
    names = list(dict.fromkeys(name for step in steps[1:MAX_STEPS] for name in step.values))[:MAX_VARIABLES]
    if not names:
        return None
    has_result = any(step.result for step in steps[:MAX_STEPS])
    rows = []
    for step in steps[:MAX_STEPS]:
        line, lines = runner.line_as_handed_in(step.file, step.line), runner.source_lines.get(step.file, [])
        if not 0 < line <= len(lines):
            return None
        texts = [str(line), lines[line - 1].strip(), *(step.values.get(name, "") for name in names)]
        if has_result:
            texts.append(step.result or "")
        rows.append(tuple(Cell(text[:_MAX_TEXT]) for text in texts))
    given = ", ".join(
        f"`{name[:30]} = {text[:_MAX_TEXT]}`" for name, text in list(steps[0].values.items())[:6]
    )
    caption = "Each row is a line as it ran, with the values that it changed."
    caption = f"It starts with {given}. {caption}" if given else caption
    if len(steps) > MAX_STEPS:
        caption += f" These are the first {MAX_STEPS} steps."
    columns = ("Line", "Code", *(name[:_MAX_TEXT] for name in names))
    if has_result:
        columns += ("Returns",)
    return Table("Your variables, line by line", caption, columns, tuple(rows))
