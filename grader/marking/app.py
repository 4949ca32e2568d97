"""The page's requests."""

import contextvars
import io
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.utils import secure_filename

from grader.errors import UsageError
from grader.files import digest
from grader.lms.table import MAX_BYTES
from grader.marking import exchange, panel, sheet
from grader.marking.guard import Guard
from grader.marking.markbook import Markbook
from grader.marking.markup import safe_type
from grader.marking.publisher import BackgroundPublisher
from grader.marking.queues import GONE, QueueEntry, Queues, entry_called, student_list
from grader.marking.viewer import FOLDER, ShownWork, contents_of, render
from grader.report.templating import TEMPLATES
from grader.term.term import Term

Change = TypeVar("Change", panel.NewMark, panel.NewItem, panel.CreditSlips, panel.Choice)
Found = TypeVar("Found")
_STYLES = ("page.css", "report.css", "figures.css", str(FOLDER / "mark.css"))
_SCRIPTS = [
    str(FOLDER / f"{name}.js") for name in ("basics", "saving", "panel", "rubric", "queue", "dialogs", "keys")
]


class MarkingApp(Flask):
    def __init__(self, root: Path, hide_names: bool = False) -> None:
        super().__init__(__name__, static_folder=None)
        self.config["MAX_CONTENT_LENGTH"] = MAX_BYTES
        self.guard, self.publisher, self.always_hides = Guard(self), BackgroundPublisher(root), hide_names
        self._worker = ThreadPoolExecutor(1)  # the records belong to one thread
        self.markbook = self._worker.submit(lambda: Markbook(Term.open(root))).result()
        self.get("/")(self.page)
        self.get("/file/<hand_in>/<int:at>/<title>")(self.file)
        for read in (self.overview, self.students, self.entry, self.document, self.export):
            self.get(f"/api/{read.__name__}")(read)
        for write in (self.mark, self.credit, self.rubric, self.choose, self.take_in):
            self.post(f"/api/{write.__name__}")(write)
        self.register_error_handler(UsageError, lambda error: _json({"error": str(error)}, 400))
        self.register_error_handler(msgspec.DecodeError, lambda error: _json({"error": str(error)}, 400))
        self.register_error_handler(OSError, lambda error: _json({"error": str(error)}, 503))
        self.register_error_handler(HTTPException, _refusal)

    def dispatch_request(self) -> Any:
        request.get_data()  # so that a slow sender holds up nobody else
        return self._worker.submit(contextvars.copy_context().run, self._answer).result()

    def _answer(self) -> Any:
        with self.markbook.term.folder.unless_reserved():
            self.markbook.refresh()
            return super().dispatch_request()

    def close(self) -> None:
        self._worker.submit(self.markbook.term.close).result()
        self._worker.shutdown()

    @property
    def hides(self) -> bool:
        return self.always_hides or request.args.get("hide") == "1"

    def page(self) -> Response:
        asset: Any = TEMPLATES.globals["asset"]
        (style, style_hash), (script, script_hash) = asset(*_STYLES), asset(*_SCRIPTS)
        text = render(
            "mark.html",
            course=self.markbook.roll.book.config.title,
            term=digest([str(self.markbook.term.folder.root.resolve())]),
            always_hides=self.always_hides,
            style=style,
            script=script,
        )
        policy = (
            f"default-src 'none'; style-src {style_hash}; script-src {script_hash}; img-src 'self' data:; "
            "connect-src 'self'; frame-src 'self'; frame-ancestors 'none'; "
            "base-uri 'none'; form-action 'none'"
        )
        return Response(text, headers={"Content-Security-Policy": policy})

    def overview(self) -> Response:
        queues, publisher = Queues(self.markbook, self.hides), self.publisher
        files = {"status": publisher.status, "hasProblem": bool(publisher.problem)}
        queue = queues.queue(request.args.get("queue", ""))
        return _json({"queues": queues.overview(), "queue": queue, "files": files})

    def students(self) -> Response:
        return _json(student_list(self.markbook.roll, self.hides))

    def entry(self) -> Response:
        entry = entry_called(self.markbook, request.args["id"])
        lead, hides = entry.lead, self.hides
        marked = lead.marked_instead
        html = render(
            "work.html",
            entry=entry,
            work=self._work(entry, lead.hand_in.id),
            earlier=self._work(entry, marked.id) if marked else None,
            label=lambda student: self.markbook.roll.label(student, hides),
            hides=hides,
        )
        return _json({"panel": panel.panel(self.markbook, entry), "html": html})

    def document(self) -> Response:
        """One of the files, when its fold is opened."""
        work = self._work(entry_called(self.markbook, request.args["id"]), request.args["hand_in"])
        file = _first(file for file in work.files if file.address == request.args["address"])
        return _json({"html": render("document.html", work=work, file=file)})

    def file(self, hand_in: str, at: int, title: str) -> Response:
        """`title` is for the browser to show."""
        found = self.markbook.records.hand_ins.get(hand_in)
        contents = list(contents_of(self.markbook, found).values()) if found else []
        content = _first(contents[at:])
        kind = safe_type(content)
        response = send_file(
            io.BytesIO(content),
            kind or "application/octet-stream",
            as_attachment=not kind,
            download_name=title,
        )
        if kind == "application/pdf":  # a browser does not start its viewer in a sandbox
            response.headers["Content-Security-Policy"] = "script-src 'none'; frame-ancestors 'self'"
        return response

    def export(self) -> Response:
        return Response(
            sheet.write_sheet(self.markbook, self.hides, request.args.get("place")), mimetype="text/csv"
        )

    def take_in(self) -> Response:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, secure_filename(request.args.get("name", ""))[-100:] or "marks.csv")
            path.write_bytes(request.get_data())
            try:
                outcome = exchange.take_in(self.markbook, path)
            except UsageError as error:
                raise UsageError(str(error).replace(str(path), path.name)) from None
        self.publisher.notice()
        return _json({"lines": outcome.lines(self.hides)})

    def mark(self) -> Response:
        return self._change(panel.NewMark, panel.give)

    def credit(self) -> Response:
        return self._change(panel.CreditSlips, panel.credit_slips)

    def rubric(self) -> Response:
        return self._change(panel.NewItem, panel.change_item)

    def choose(self) -> Response:
        def settle(markbook: Markbook, entry: QueueEntry, choice: panel.Choice) -> None:
            if choice.seen != panel.version(entry):
                raise panel.Conflict("This mark was changed elsewhere while you had it open. Choose again.")
            exchange.settle(markbook, entry.lead, choice.theirs, choice.take)

        return self._change(panel.Choice, settle)

    def _change(self, kind: type[Change], apply: Callable[[Markbook, QueueEntry, Change], None]) -> Response:
        """It is on disk before the reply is sent."""
        change, conflict = msgspec.json.decode(request.get_data(), type=kind), ""
        with self.markbook.changing():
            try:
                apply(self.markbook, entry_called(self.markbook, change.entry), change)
            except panel.Conflict as error:
                conflict = str(error)
        if not conflict:
            self.publisher.notice()
        return _json(
            {
                "panel": panel.panel(self.markbook, entry_called(self.markbook, change.entry)),
                "conflict": conflict,
            }
        )

    def _work(self, entry: QueueEntry, hand_in: str) -> ShownWork:
        theirs = _first(each for each in entry.lead.student.hand_ins if each.id == hand_in)
        return ShownWork(self.markbook, entry.lead, theirs, self.guard.signed, self.hides)


def _first(found: Iterable[Found]) -> Found:
    for each in found:
        return each
    abort(404, GONE)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _refusal(error: HTTPException) -> Response:
    if request.path.startswith("/api/"):
        return _json({"error": error.description}, error.code or 500)
    return Response(error.description, error.code, mimetype="text/plain")
