from grader.pytests.student_end import Turn, encode_turn

__all__ = ["Turn", "encode_turn"]
