from grader.term.run import ClassRun

__all__ = ["ClassRun"]
