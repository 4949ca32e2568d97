"""Classroom 50's result.json, schema 1."""

import json
import math
from collections.abc import Mapping
from datetime import UTC, datetime

from grader.errors import GraderError
from grader.report.outline import Marks, outline
from grader.result import Result

_VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def classroom50_result(result: Result, environ: Mapping[str, str], now: datetime) -> str:
    """`environ` holds the runner's variables. No mark can be left open, so a grader error raises."""
    if result.has_grader_error:
        raise GraderError(
            "The grader failed on part of this work, so Classroom 50 gets no score. "
            "Please tell your instructor."
        )
    report = outline(result)
    tests = [
        {"test-name": task.anchor, "passed": task.result.status == "passed", **_whole(task.marks)}
        for task in report.tasks
    ]
    document = {
        "schema": "classroom50/result/v1",
        **{key: environ.get(variable, "") for key, variable in _VARIABLES.items()},
        "review": environ.get("REVIEW_URL") or environ.get("COMMIT_URL", ""),
        "datetime": now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        **_whole(report.marks),
        "tests": tests,
    }
    return json.dumps(document, indent=2) + "\n"


def _whole(marks: Marks) -> dict[str, int]:
    """Scores are whole numbers there. Rounding neither makes full marks nor unmakes them."""
    most = math.floor(marks.possible + 0.5)
    score = most if marks.lost < 0.005 else min(math.floor(marks.score + 0.5), most - 1)
    return {"score": max(score, 0), "max-score": most}
