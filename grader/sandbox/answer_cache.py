"""Answers that the solution's process has given, so that classmates' calls need not reach it."""


class AnswerCache(dict[bytes, bytes]):
    """It empties itself when full."""

    LIMIT = 16 * 2**20  # bytes
    size = 0

    def keep(self, question: bytes, answer: bytes) -> None:
        self.size += len(question) + len(answer) + 150  # with what Python spends on an entry
        if self.size > self.LIMIT:
            self.clear()
            self.size = 0
        self[question] = answer
