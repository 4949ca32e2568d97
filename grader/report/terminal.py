"""Short feedback for a terminal. It ends with the score and the next step, which stay on the screen."""

import click

from grader.report import wording
from grader.report.outline import AssignmentOutline, TaskOutline, outline
from grader.report.task_text import feedback, paragraphs, wrap
from grader.report.text import count, inert
from grader.result import Result

MAX_FAILURES = 3
_COLOURS = {"passed": "green", "failed": "red", "blocked": "yellow", "grader_error": "magenta"}


def render_terminal(result: Result, *, colour: bool, width: int) -> str:
    """The feedback, without a final newline."""
    report = outline(result)
    # What may be failing only through another task waits until that one is fixed.
    failed = [task for task in report.failed if not task.possible_causes] or report.failed
    blocks = [_overview(assignment) for assignment in report.assignments]
    for task in report.tasks:
        if task.result.status == "passed" and wording.contest_results(task):
            blocks.append(wrap(f"`{task.name}`: {' '.join(wording.contest_results(task))}", width))
    blocks += [_failure(task, width) for task in failed[:MAX_FAILURES]]
    if len(failed) > MAX_FAILURES:
        blocks.append([f"The HTML report explains {count(len(failed) - MAX_FAILURES, 'more failed task')}."])
    blocks.append([line for remark in wording.remarks(report) for line in wrap(remark, width, rest="  ")])
    closing = wrap(wording.score_line(report.marks), width) + wrap(wording.next_step(report), width)
    blocks.append([click.style(line, bold=True) for line in closing])
    text = "\n".join(paragraphs(blocks))
    return text if colour else click.unstyle(text)


def _overview(assignment: AssignmentOutline) -> list[str]:
    lines = [click.style(_one_line(f"{assignment.title}  {wording.fraction(assignment.marks)}"), bold=True)]
    room = max((len(task.name) for task in assignment.tasks), default=0)
    width = max([13, *(len(wording.STATUS[task.result.status]) for task in assignment.tasks)])
    for task in assignment.tasks:
        status = task.result.status
        label = _label(task)
        score, slash, possible = wording.fraction(task.marks).partition(" / ")
        line = f"{task.name:<{room}}  {score:>5}{slash}{possible:<5}  {_cause(task)}".rstrip()
        lines.append(f"  {click.style(f'{label:<{width}}', fg=_COLOURS.get(status))}  {_one_line(line)}")
    return lines


def _label(task: TaskOutline) -> str:
    word = wording.status_word(task)
    return "FAILED" if word == "failed" else word


def _cause(task: TaskOutline) -> str:
    causes = {
        "needs": task.blockers,
        f"{wording.CARRIED} from": task.carried_from,
        "may be due to": task.possible_causes,
    }
    said = [f"{words} {', '.join(cause.name for cause in tasks)}" for words, tasks in causes.items() if tasks]
    return "; ".join(wording.asides(task) + said)


def _failure(task: TaskOutline, width: int) -> list[str]:
    title = _one_line(f"{_label(task)}  {task.name}")
    file, line = task.place or ("", None)
    # Without a faulty line or a traceback, the line is only that of `def`.
    is_pointed = task.result.location or (task.lead and task.lead.traceback)
    place = _one_line(wording.place(file, line if is_pointed else None))
    gap = " " * max(2, min(width, 100) - len(title) - len(place)) if place else ""
    body = [f"  {line}" if line else "" for line in feedback(task, min(width, 100) - 2, short=True)]
    return [click.style(title, fg="red", bold=True) + gap + place, *body]


def _one_line(text: str) -> str:
    return inert(text.replace("\n", r"\n"))
