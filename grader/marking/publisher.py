"""Keeping the folder's reports, sheets and uploads in step with the marks, without holding up the page."""

import contextlib
import threading
from pathlib import Path

from grader.errors import GraderError, UsageError
from grader.term.term import Term

_QUICK_SECONDS, _WHOLE_SECONDS = 2, 30  # without a new mark


class BackgroundPublisher(threading.Thread):
    def __init__(self, root: Path) -> None:
        super().__init__(daemon=True)
        self.root, self.problem = root, ""
        # The last run may have been killed between a mark and its files.
        self._marks, self._published, self._completed = 1, 0, 0
        self._wake, self._is_stopping = threading.Event(), False

    @property
    def is_behind(self) -> bool:
        return self._published != self._marks

    @property
    def status(self) -> str:
        if self.problem:
            return f"The term's files are behind. {self.problem}"
        if self.is_behind:
            return "The term's files are being updated."
        if self._completed != self._marks:
            return "The term's files hold every mark. Zips follow at a pause."
        return "The term's files hold every mark."

    def notice(self) -> None:
        self._marks += 1
        self._wake.set()

    def finish(self) -> None:
        self._is_stopping = True
        self._wake.set()
        self.join()
        if self.problem:
            raise GraderError(f"The marks are saved, but the folder's files lack some. {self.problem}")

    def run(self) -> None:
        with contextlib.closing(Term.open(self.root)) as term:
            while not self._is_stopping:
                if self._wake.wait(_QUICK_SECONDS if self.is_behind else _WHOLE_SECONDS):
                    self._wake.clear()
                else:
                    self._publish(term, quick=self.is_behind)
            self._publish(term, quick=False)

    def _publish(self, term: Term, *, quick: bool) -> None:
        marks = self._marks
        if marks == self._completed:
            return
        try:
            term.publish(quick=quick)
        except Exception as error:  # such as a run that holds the folder. Marking goes on, and we try again
            self.problem = str(error) if isinstance(error, UsageError | OSError) else repr(error)
        else:
            self._published, self.problem = marks, ""
            self._completed = self._completed if quick else marks
