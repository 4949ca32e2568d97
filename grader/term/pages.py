"""Rendering reports. Students with the same feedback, such as all who are right, share one rendering."""

import secrets
from functools import lru_cache

from markupsafe import escape
from msgspec import msgpack
from msgspec.structs import replace

from grader.report.html import render_report
from grader.report.text import visible
from grader.result import Result

# Stand-ins for who it is, which no student's text can hold.
_STUDENT, _NAME = secrets.token_hex(16), secrets.token_hex(16)


def staff_page(result: Result) -> bytes:
    return render_report(result, staff=True).encode()


def student_page(result: Result) -> bytes:
    """Of a result from which all that is for staff has been taken."""
    if any(task.status != "passed" for task in result.tasks):
        return render_report(result).encode()
    # The page shows neither the provenance nor the code of a task that passed.
    assignments = [
        replace(a, tasks=[replace(task, source=None) for task in a.tasks]) for a in result.assignments
    ]
    name = _STUDENT if result.name == result.student else result.name and _NAME
    anyone = replace(result, student=_STUDENT, name=name, assignments=assignments, provenance=None)
    page = _rendered(msgpack.encode(anyone))
    for stand_in, text in ((_STUDENT, result.student), (_NAME, result.name or "")):
        page = page.replace(stand_in.encode(), visible(escape(text)).encode())
    return page


@lru_cache(maxsize=32)
def _rendered(result: bytes) -> bytes:
    return render_report(msgpack.decode(result, type=Result)).encode()
