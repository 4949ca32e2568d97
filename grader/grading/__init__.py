"""Grading as a whole: one submission, or a class."""
