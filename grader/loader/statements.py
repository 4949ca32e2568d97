"""The former home of `grader.source.statements`."""

from grader.source.statements import Definition, Import, first_line, is_stub, names_bound

__all__ = ["Definition", "Import", "first_line", "is_stub", "names_bound"]
