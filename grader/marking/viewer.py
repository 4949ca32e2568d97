"""The middle of the page: what a student handed in for a task, and what the checks made of it."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from jinja2 import ChoiceLoader, FileSystemLoader
from markupsafe import Markup
from werkzeug.utils import secure_filename

from grader.course.template import YOUR_ANSWER
from grader.intake.limits import DOCUMENT_BYTES
from grader.intake.names import letters
from grader.marking import markup, written_answers
from grader.marking.markbook import Answer, Markbook
from grader.report.highlight import MAX_COLUMNS, MAX_LINES, highlighted_lines
from grader.report.html import draw
from grader.report.outline import TaskOutline, outline
from grader.report.templating import TEMPLATES
from grader.report.text import visible
from grader.result import Adjustment, Result
from grader.source.scan import decode
from grader.submission import is_document
from grader.term.policy import adjustment_of, checked_result
from grader.term.schema import HandIn

FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = TEMPLATES.overlay(
    loader=ChoiceLoader([FileSystemLoader(FOLDER), TEMPLATES.loader or FileSystemLoader([])])
)
_LONGEST_MARKDOWN, _ALL_MARKDOWN = 30_000, 100_000  # characters. The rest is shown as plain text
_LONGEST_TEXT = 1_000_000  # bytes. A longer file is only offered for download
_TEXTS = (".md", ".txt", ".tex", ".py", ".svg", ".html")  # the last two are shown as their source


def render(template: str, **values: object) -> str:
    return visible(_TEMPLATES.get_template(template).render(values, draw=draw))


@dataclass
class ShownFile:
    name: str
    label: str
    kind: str  # "image", "pdf", "notebook", "markdown", "text" or "other"
    address: str
    is_for_task: bool


class ShownWork:
    """One hand-in, as the page shows it for one task."""

    def __init__(
        self, markbook: Markbook, answer: Answer, hand_in: HandIn, address: Callable[[str], str], hide: bool
    ) -> None:
        self.markbook, self.answer, self.hand_in = markbook, answer, hand_in
        self._address, self._hide_names = address, hide
        self._room_for_markdown, self._room_for_pictures = _ALL_MARKDOWN, DOCUMENT_BYTES * 2
        self.contents = contents_of(markbook, hand_in)
        self.cells = written_answers.written_answer(self.contents, answer.assignment, answer.task)

    @property
    def question(self) -> list[written_answers.ShownCell]:
        return written_answers.question(self.contents, self.answer.assignment, self.answer.task)

    @property
    def is_blank(self) -> bool:
        return all(cell.text.strip("*\n ") in ("", YOUR_ANSWER) for cell in self.cells)

    @property
    def has_prose(self) -> bool:
        """If not, the answer is likely to be a plot or a document."""
        is_written = not self.is_blank and not any(YOUR_ANSWER in cell.text for cell in self.cells)
        return is_written and all(cell.cell_type != "code" for cell in self.cells)

    @cached_property
    def files(self) -> list[ShownFile]:
        """Those that are named after the task come first."""
        module = self.answer.assignment.file_of(self.answer.task)
        own = (module, module.removesuffix(".py") + ".ipynb")
        files = []
        for at, (name, content) in enumerate(self.contents.items()):
            path = PurePosixPath(name)
            # Students put their names in those of their files.
            label = f"File {at + 1}{path.suffix}" if self._hide_names and name not in own else name
            is_for_task = name not in own and letters(self.answer.task.id) in letters(path.stem)
            address = self._address(f"/file/{self.hand_in.id}/{at}/{secure_filename(label)[-100:] or 'file'}")
            files.append(ShownFile(name, label, _kind(name, content), address, is_for_task))
        return sorted(files, key=lambda file: (not file.is_for_task, file.name.endswith(".py")))

    @cached_property
    def result(self) -> Result:
        """As the checks left it. The score, which changes while this is shown, is only in the panel."""
        answer, config = self.answer, self.markbook.roll.book.config
        return Result(
            student="",
            assignments=[checked_result(answer.hand_in, answer.assignment, config, self.markbook.records)],
        )

    @property
    def task(self) -> TaskOutline:
        return next(task for task in outline(self.result).tasks if task.result.id == self.answer.task.id)

    @property
    def other_adjustments(self) -> list[Adjustment]:
        """So that a dispute is not paid twice."""
        answer = self.answer
        return [
            adjustment_of(decision)
            for decision in self.markbook.roll.book.in_force(answer.student, answer.assignment.id)
            if decision.task in (None, answer.task.id) and decision.kind in ("points", "comment")
        ]

    def cells_in(self, file: ShownFile) -> list[written_answers.ShownCell]:
        content = self.contents[file.name]
        if file.kind == "notebook":
            return written_answers.cells_of(content)
        if file.kind == "markdown":
            return [written_answers.ShownCell("markdown", decode(content))]
        kind = "code" if file.name.endswith(".py") else "raw"
        return [written_answers.ShownCell(kind, decode(content))]

    def prose(self, cell: written_answers.ShownCell) -> Markup:
        def picture(name: str) -> str | None:
            if name.startswith("attachment:"):
                attached = (cell.attachments or {}).get(name.removeprefix("attachment:"))
                address = markup.embedded(attached) if self._room_for_pictures > 0 else None
                self._room_for_pictures -= len(address or "") or _LONGEST_TEXT
                return address
            images = (file for file in self.files if file.kind == "image")
            return next((file.address for file in images if file.name == posixpath.normpath(name)), None)

        if len(cell.text) > min(_LONGEST_MARKDOWN, self._room_for_markdown):
            return Markup("<pre>{}</pre>").format(cell.text)
        self._room_for_markdown -= len(cell.text)
        return markup.markdown(cell.text, picture)

    @staticmethod
    def code(cell: written_answers.ShownCell) -> list[str]:
        """Every line in full, with colours if there are not too many."""
        lines = cell.text.split("\n")
        is_long = len(lines) > MAX_LINES or max(map(len, lines)) > MAX_COLUMNS
        return lines if is_long else list(highlighted_lines(cell.text))

    outputs = staticmethod(markup.outputs)


def contents_of(markbook: Markbook, hand_in: HandIn) -> dict[str, bytes]:
    """What a marker may need to read, in a fixed order."""
    everything = markbook.records.files.get(hand_in.files) or {}
    files = markbook.term.files(hand_in) | {n: data for n, data in everything.items() if n.endswith(".txt")}
    return {name: files[name] for name in sorted(files) if is_document(name) or name.endswith(_TEXTS)}


def _kind(name: str, content: bytes) -> str:
    shown = markup.safe_type(content)
    if shown:
        return "pdf" if shown.endswith("pdf") else "image"
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in _TEXTS and len(content) <= _LONGEST_TEXT:
        return "markdown" if suffix == ".md" else "text"
    return "notebook" if suffix == ".ipynb" else "other"
