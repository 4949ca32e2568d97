"""Grading a class into an output folder, in a way that can be stopped, resumed and repeated."""
