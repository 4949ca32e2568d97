"""What a test's failure says."""

import linecache
import os
import re
import traceback
from pathlib import Path

import pytest

from grader.sandbox.child.calls import steady

_MAX_DETAIL = 1500
_FUNCTION = re.compile(r"<(?:built-in |bound )?(?:function|method) (?:[\w.]+\.)?(\w+) (?:[^<>]|<[^<>]*>)*>")
# The last is a line that only says where a function came from: `where allclose = np.allclose`.
_NOISE = re.compile(r"Use -v|Full output truncated|\+ +(?:where|and) +(\w+) = [\w.]*\b\1$")


def account_of(error: BaseException, home: Path) -> tuple[str, str]:
    """A sentence with the test's line, and the details."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [place for place in places if place[0].startswith(f"{home}{os.sep}")]
    line = linecache.getline(*own[-1]).strip().removesuffix(":") if own else ""
    text = str(error).replace(str(home), ".").strip()
    if isinstance(error, pytest.FixtureLookupError):
        text = f"There is no fixture `{error.argname}`. No third-party plugin is loaded."
    elif not isinstance(error, AssertionError) and isinstance(error, Exception):
        text = f"{type(error).__name__}: {text}"
    text = re.sub(r",\\n +", ", ", text)  # pytest escapes the line breaks in an array
    rows = _FUNCTION.sub(r"\1", text).splitlines()
    detail = "\n".join(row for row in rows if row.strip() and not _NOISE.search(row))
    sentence = f"The test failed at `{line[:300]}`." if line else "The test failed."
    return sentence, steady(detail, _MAX_DETAIL)
