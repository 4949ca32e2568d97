"""Whether cases can tell an answer that was worked out from one that took no work."""

from grader.course.bank.format import StoredCase
from grader.data import wire
from grader.data.pattern_codec import decode_pattern
from grader.data.plain import to_plain


def one_answer_passes(cases: list[StoredCase]) -> bool:
    patterns = [decode_pattern(case.accepted) for case in cases if case.accepted]
    answers = (wire.decode_answer(case.answer) for case in cases)
    return bool(patterns) and any(all(pattern.accepts(answer) for pattern in patterns) for answer in answers)


def argument_that_passes(cases: list[StoredCase]) -> str | None:
    """One that is right on every case if it is handed back untouched."""
    names = None
    for case in cases:
        if case.accepted:
            right, arguments = decode_pattern(case.accepted), wire.decode_case(case.arguments)
            left = arguments if names is None else names
            names = [name for name in left if name in arguments and right.accepts(to_plain(arguments[name]))]
            if not names:
                break
    return names[0] if names else None


def takes_no_work(cases: list[StoredCase]) -> bool:
    return one_answer_passes(cases) or argument_that_passes(cases) is not None
