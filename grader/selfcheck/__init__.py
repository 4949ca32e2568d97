"""Checking one submission where it lies: for `grader check`, and for `pytest` in a student's kit."""
