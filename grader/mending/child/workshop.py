"""The old name of `editor`."""

from grader.mending.child.editor import serve

__all__ = ["serve"]
