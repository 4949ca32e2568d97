"""An automated grader and assignment harness. Course authors import from `grader.authoring`."""

__version__ = "0.3.0"
