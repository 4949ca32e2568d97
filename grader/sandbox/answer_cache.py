from grader.sandbox.runner import AnswerCache

__all__ = ["AnswerCache"]
