from typing import Any

from grader.pytests.student_end import StudentEnd


class Examinee(StudentEnd):
    def __init__(self, exchange: Any, module: Any, given: Any, *rest: Any) -> None:
        super().__init__(module, *rest)
