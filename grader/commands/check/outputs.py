"""The files that a check writes, and what it tells GitHub Actions."""

import contextlib
import os
import re
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import FileSystemBytecodeCache
from msgspec import json

from grader import __version__
from grader.errors import UsageError
from grader.files import write_whole
from grader.report.ci import classroom50_result, github_annotations, github_summary, junit_xml
from grader.report.html import render_report
from grader.report.pages import TEMPLATES
from grader.result import Result

REPORT, RESULT, JUNIT, CLASSROOM = "report.html", "result.json", "junit.xml", "classroom50/result.json"
_SIGNATURE = "<!-- Written by `grader check`, which replaces it. -->\n"
# What each file holds if it is ours.
_MARKS = {
    REPORT: re.escape(_SIGNATURE.strip()),
    JUNIT: re.escape(_SIGNATURE.strip()),
    RESULT: r'\A\{\s*"format": ?1,\s*"student":',
    CLASSROOM: r'\A\{\s*"schema": "classroom50/result/v1"',
}


def output_paths(out: Path) -> list[Path]:
    return [out / name for name in _MARKS]


def require_ours(out: Path) -> None:
    for name, mark in _MARKS.items():
        path = out / name
        if path.exists() and not (path.is_file() and re.search(mark.encode(), path.read_bytes())):
            raise UsageError(
                f"{path} was not written by `grader check`, and would be lost. "
                "Move it, or name another folder with --out."
            )


def keep_compiled_templates(folder: Path) -> None:
    """Compiling the report's templates takes longer than checking an assignment."""
    with contextlib.suppress(OSError):
        folder.mkdir(exist_ok=True)
    if os.access(folder, os.W_OK):
        TEMPLATES.bytecode_cache = FileSystemBytecodeCache(str(folder), f"{__version__}-%s.cache")


def write_outputs(result: Result, out: Path) -> None:
    require_ours(out)
    write_whole(out / RESULT, json.encode(result))
    write_whole(out / REPORT, f"{render_report(result)}\n{_SIGNATURE}")
    write_whole(out / JUNIT, junit_xml(result) + _SIGNATURE)
    if result.has_grader_error:
        (out / CLASSROOM).unlink(missing_ok=True)  # that format cannot leave a mark open
    else:
        write_whole(out / CLASSROOM, classroom50_result(result, os.environ, datetime.now(UTC)))


def tell_github(result: Result, folder: Path) -> str:
    """Under GitHub Actions, add to the step's summary and return the annotations to print."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return ""
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(github_summary(result))
    repository = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    place = folder.relative_to(repository).as_posix() if folder.is_relative_to(repository) else ""
    return github_annotations(result, place)
