"""Whether cases can tell an answer that was worked out from one that is always the same."""

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.pattern_codec import decode_pattern


def one_answer_passes(cases: list[StoredCase]) -> bool:
    patterns = [decode_pattern(case.accepted) for case in cases if case.accepted]
    answers = (wire.decode_answer(case.answer) for case in cases)
    return bool(patterns) and any(all(pattern.accepts(answer) for pattern in patterns) for answer in answers)
