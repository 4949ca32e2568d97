"""Conversations in which a test passed. A student who answers alike passes without the test being run."""

import hashlib
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from grader.sandbox.channel import ProcessLost, crash

Verdicts = TypeVar("Verdicts")
Send = Callable[[bytes], bytes]
_MAX_BYTES, _MAX_BYTES_OF_ONE = 2**25, 2**21
_ENTRY_BYTES = 200


class Precedents(Generic[Verdicts]):
    """By a digest of a test and the answers so far, its next question or else its verdicts."""

    def __init__(self) -> None:
        self.known: dict[bytes, bytes | list[Verdicts]] = {}
        self.size = 0


class Conversation(Generic[Verdicts]):
    """One test's with one student. Their process gets the same messages with or without precedents."""

    def __init__(self, precedents: Precedents[Verdicts], test: bytes, send: Send) -> None:
        self.precedents, self.live = precedents, send
        self.state = hashlib.sha256(test).digest()
        self.unheard: deque[tuple[bytes, bytes | ProcessLost]] = deque()  # asked before the test began
        self.new: dict[bytes, bytes | list[Verdicts]] = {}
        self.size = 0
        self.has_diverged = False

    def follow(self) -> list[Verdicts] | None:
        """Ask what the test would, for as long as the answers are known ones."""
        while isinstance(step := self.precedents.known.get(self.state), bytes):
            try:
                self.unheard.append((step, self.ask(step)))
            except ProcessLost as lost:
                self.unheard.append((step, lost))
                return None
        return step

    def ask(self, question: bytes) -> bytes:
        answer = self.live(question)
        self.state = hashlib.sha256(self.state + answer).digest()
        return answer

    def send(self, question: bytes) -> bytes:
        """For the test, once it has to be run."""
        if not self.unheard:
            self.size += len(question) + _ENTRY_BYTES
            if self.size < _MAX_BYTES_OF_ONE:
                self.new[self.state] = question
            return self.ask(question)
        asked, answer = self.unheard.popleft()
        if asked != question:  # the test depends on more than its answers
            self.has_diverged = True
            raise crash("The test must be run again.")
        if isinstance(answer, ProcessLost):
            raise answer
        return answer

    def keep(self, verdicts: list[Verdicts]) -> None:
        precedents = self.precedents
        if self.size < _MAX_BYTES_OF_ONE and precedents.size < _MAX_BYTES and not self.unheard:
            precedents.known |= self.new | {self.state: verdicts}
            precedents.size += self.size + _ENTRY_BYTES * len(verdicts)
