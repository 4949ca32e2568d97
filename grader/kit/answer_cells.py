"""Which cells of a released notebook, ours or otter's or nbgrader's, hold the answers that staff mark."""

import re
from collections.abc import Sequence

from grader.source.notebook import NotebookCell

# Starts the cell that answers a task which staff mark. The cell is also tagged `answer:TASK`.
ANSWER = re.compile(r"^(?:<!--|#) *answer: *(\w+).*\n?", re.MULTILINE)


def id_prefix(assignment: str) -> str:
    """A released cell's id is this and a number, which tells it from one that a student adds."""
    return f"{assignment[:50]}-"


def as_id(name: str) -> str:
    """The task for a question's name. Both tools allow names such as `part-a` and `1.2`."""
    id = re.sub(r"\W", "_", name, flags=re.ASCII)
    return id if id[:1].isalpha() else f"q{id}"


def answer_cells(cells: Sequence[NotebookCell], manual_tasks: Sequence[str]) -> dict[int, str]:
    """The task that each answers, by the cell's index."""
    found = {}
    for at, cell in enumerate(cells):
        marks = cell.metadata.get("nbgrader")
        if isinstance(marks, dict) and as_id(str(marks.get("grade_id"))) in manual_tasks:
            found[at] = as_id(str(marks["grade_id"]))
    # otter does not name its manual questions in what it releases, so they are told by their order.
    questions = _exported_questions(cells)
    if len(questions) == len(manual_tasks):
        found |= {at: task for task, places in zip(manual_tasks, questions, strict=True) for at in places}
    return found


def _exported_questions(cells: Sequence[NotebookCell]) -> list[range]:
    """The cells between each of otter's two comments, unless they are those of a question with tests."""
    questions, start = [], None
    for at, cell in enumerate(cells):
        if start is not None and "<!-- END QUESTION" in cell.source:
            if not any("grader.check(" in inner.source for inner in cells[start:at]):
                questions.append(range(start, at))
            start = None
        if "<!-- BEGIN QUESTION" in cell.source:
            start = at + 1
    return questions
