"""The files that a check writes, and what it tells GitHub Actions."""

import contextlib
import os
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import FileSystemBytecodeCache
from msgspec import json

from grader import __version__
from grader.outputs import LEDGER, Outputs
from grader.report.ci.classroom50 import classroom50_result
from grader.report.ci.github import github_annotations, github_summary
from grader.report.ci.junit import junit_xml
from grader.report.html import render_report
from grader.report.templating import TEMPLATES
from grader.result import Result

REPORT, RESULT, JUNIT, CLASSROOM = "report.html", "result.json", "junit.xml", "classroom50/result.json"
_NAMES = (REPORT, RESULT, JUNIT, CLASSROOM)


def output_paths(out: Path) -> list[Path]:
    return [out / name for name in (*_NAMES, LEDGER)]


def require_ours(out: Path) -> None:
    Outputs(out).require_room(_NAMES)


def keep_compiled_templates(folder: Path) -> None:
    """Compiling the report's templates takes longer than checking an assignment."""
    with contextlib.suppress(OSError):
        folder.mkdir(exist_ok=True)
    if os.access(folder, os.W_OK):
        TEMPLATES.bytecode_cache = FileSystemBytecodeCache(str(folder), f"{__version__}-%s.cache")


def write_outputs(result: Result, out: Path) -> None:
    texts = {REPORT: render_report(result), JUNIT: junit_xml(result)}
    if not result.has_grader_error:  # that format cannot leave a mark open
        texts[CLASSROOM] = classroom50_result(result, os.environ, datetime.now(UTC))
    files = {RESULT: json.encode(result)} | {name: text.encode() for name, text in texts.items()}
    Outputs(out).write(files, remove=[CLASSROOM])


def tell_github(result: Result, folder: Path) -> str:
    """Under GitHub Actions, add to the step's summary and return the annotations to print."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return ""
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if summary:
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(github_summary(result))
    repository = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    place = folder.relative_to(repository).as_posix() if folder.is_relative_to(repository) else ""
    return github_annotations(result, place)
