"""Versions of a student's code, each made from another by one more edit."""

from dataclasses import dataclass

from grader.grading.mends import Rewrite
from grader.sandbox.changes import CodeChange
from grader.source.edits.draft import TextEdit


@dataclass(eq=False)
class Version:
    changes: tuple[CodeChange, ...] = ()  # as handed in: only the statements that work out a variable
    edits: tuple[tuple[CodeChange, TextEdit], ...] = ()  # in order, each after the text that it was made to

    def with_edit(self, text: CodeChange, edit: TextEdit) -> "Version":
        others = [change for change in self.changes if change != text]
        edited = CodeChange(text.file, text.first, text.last, edit.applied_to(text.text))
        return Version((*others, edited), (*self.edits, (text, edit)))

    @property
    def rewrites(self) -> list[Rewrite]:
        return [
            Rewrite(text.file, text.first, text.last, edit.applied_to(text.text), self.line_of(at), edit.kind)
            for at, (text, edit) in enumerate(self.edits)
        ]

    def line_of(self, at: int) -> int:
        """Of that edit, in the file as it was handed in. Earlier edits may have added lines above it."""
        function, edit = self.edits[at]
        line = edit.line
        for text, earlier in reversed(self.edits[:at]):
            start = text.first + text.text.count("\n", 0, earlier.start)
            if (text.file, text.first) == (function.file, function.first) and line >= start:
                added = earlier.text.count("\n") - text.text.count("\n", earlier.start, earlier.end)
                line = max(start, line - added)
        return min(line, function.last)
