"""Moved to `grader.course.bank.from_tests`."""

from grader.course.bank.from_tests.recording import recorded_tests

__all__ = ["recorded_tests"]
