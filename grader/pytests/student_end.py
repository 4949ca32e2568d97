"""Moved to `grader.child.pytest_proxy`."""

from grader.child.pytest_proxy import StudentEnd, Turn, encode_turn

__all__ = ["StudentEnd", "Turn", "encode_turn"]
