"""The Python that each of a student's files holds, read once and within one limit for them all."""

import codecs
import re
from collections.abc import Collection

from grader.intake import limits
from grader.intake.inventory import FoundFile, Inventory
from grader.intake.limits import Refused, require_lines
from grader.intake.names import is_notebook
from grader.intake.notebook import Notebook, looks_like_notebook
from grader.source.outline import ModuleOutline, outline
from grader.source.scan import decode


class SourceReader:
    def __init__(self, inventory: Inventory, wanted: Collection[str] = ()) -> None:
        """`wanted` are the names that hold tasks."""
        self.inventory, self.wanted = inventory, wanted
        self._notebooks: dict[FoundFile, Notebook | None] = {}
        self._outlines: dict[bytes, ModuleOutline] = {}
        self._scanned = 0

    def python(self, found: FoundFile) -> bytes:
        notebook = self.notebook(found)
        if notebook:
            return notebook.source
        content = self.inventory.read(found, limits.SOURCE_BYTES)
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Refused(f"{found.path} is saved as UTF-16, which Python cannot run. Save it as UTF-8.")
        require_lines(str(found.path), max(map(content.count, b"\r\n")))
        return content

    def notebook(self, found: FoundFile) -> Notebook | None:
        """Going by what the file holds, whatever it is called."""
        if found not in self._notebooks:
            with found.file.open() as stream:
                start = stream.read(min(found.file.size, 4000))
            is_python = not start.lstrip().startswith(b"{") and re.search(rb"(?m)^(def|class|import) ", start)
            notebook = None
            if looks_like_notebook(start) or (is_notebook(found.file.name) and not is_python):
                notebook = Notebook(
                    str(found.path), self.inventory.read(found, limits.NOTEBOOK_BYTES), self.wanted
                )
                self._charge(notebook.source)
            self._notebooks[found] = notebook
        return self._notebooks[found]

    def outline(self, found: FoundFile) -> ModuleOutline:
        """Empty for a file that cannot be read: most that are looked at are never used."""
        try:
            source = self.python(found)
        except TooMuchCode:
            raise
        except Refused:
            return ModuleOutline()
        return self.outline_of(source)

    def outline_of(self, source: bytes) -> ModuleOutline:
        if source not in self._outlines:
            self._charge(source)
            self._outlines[source] = outline(decode(source))
        return self._outlines[source]

    def mentions(self, found: FoundFile, names: Collection[str]) -> bool:
        """A quick look, to spare most files the outline."""
        limit = limits.NOTEBOOK_BYTES
        content = self.inventory.read(found, limit) if found.file.size <= limit else b""
        return any(name.encode() in content for name in names)

    def _charge(self, source: bytes) -> None:
        self._scanned += max(len(source), 20 * max(map(source.count, b"\r\n")))  # short lines cost more
        if self._scanned > limits.KEPT_BYTES:
            raise TooMuchCode


class TooMuchCode(Refused):
    def __init__(self, message: str = f"The code is over {limits.KEPT_BYTES // limits.MB} MB.") -> None:
        super().__init__(f"{message} Hand in only your own.")
