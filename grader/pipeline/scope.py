from grader.grading.scope import Scope

__all__ = ["Scope"]
