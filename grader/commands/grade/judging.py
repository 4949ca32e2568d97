from grader.term.judging import Judging, Track

__all__ = ["Judging", "Track"]
