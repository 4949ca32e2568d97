"""The old home of `source.edits.written`."""

from grader.source.edits.written import Stale, edited

__all__ = ["Stale", "edited"]
