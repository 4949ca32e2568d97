"""Whether an edit mends a slip in real work. It bears on a mark, so it takes nothing on the sandbox's word.

The text is only split into words, in linear time: student code is never parsed outside the sandbox.
"""

import re
from collections import Counter

from grader.grading.mends import differing

MAX_NEW_WORDS = 8
MAX_LOST_WORDS = 12
MAX_SPAN = 80  # of words that may be moved about
OWN_WORDS_FOR_EACH_NEW = 2
_STRING = r"""'''(?s:.*?)(?:'''|\Z)|\"\"\"(?s:.*?)(?:\"\"\"|\Z)|'[^'\n]*'?|"[^"\n]*"?"""
_WORD = re.compile(rf"{_STRING}|#.*|\d[\d.]*|\w+|[-+*/%<>=!&|^~@]+")  # brackets and commas are not counted
_MAX_LETTERS = 40  # in a new word, so that a string cannot bring in a program
_GIVING_UP = {"return", "raise"}
_LITERAL = re.compile(r"[-\d'\"]|(True|False|None)$")


def is_slip(before: str, after: str, *, gave_one_answer: bool) -> bool:
    """Both texts are one function. `gave_one_answer` is whether it returned one value whatever the case."""
    old, new = differing(_words(before), _words(after))
    added, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
    if len(old) > MAX_SPAN or added.total() > MAX_NEW_WORDS or lost.total() > MAX_LOST_WORDS:
        return False
    if any(len(word) > _MAX_LETTERS for word in added) or not _GIVING_UP.isdisjoint(lost):
        return False
    old_lines, _ = differing(before.split("\n"), after.split("\n"))
    if gave_one_answer and any(
        _returns_a_literal(_words(line)) for line in old_lines if "return" not in added
    ):
        return bool(old == new)  # only its indentation was wrong
    body = [word for word in _words(before.partition(":\n")[2] or before) if word[:3] not in ("'''", '"""')]
    own = sum(word not in ("return", "pass") for word in body) - lost.total()
    return own >= max(2, OWN_WORDS_FOR_EACH_NEW * added.total())


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if not word.startswith("#")]


def _returns_a_literal(words: list[str]) -> bool:
    return words[:1] == ["return"] and all(_LITERAL.match(word) for word in words[1:])
