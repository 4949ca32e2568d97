"""A report as each kind of file that students upload, since Canvas shows it under their file's name."""

import io
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec import json


@dataclass(frozen=True)
class Report:
    html: Callable[[], bytes]
    text: Callable[[], str]


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """The same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def _comments(report: Report) -> bytes:
    return "".join(f"# {line}".rstrip() + "\n" for line in report.text().splitlines()).encode()


def _notebook(report: Report) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": report.text()}
    return json.encode({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})


# By extension, the fullest first.
FORMS: dict[str, Callable[[Report], bytes]] = {
    ".html": lambda report: report.html(),
    ".zip": lambda report: zipped([("report.html", report.html())]),
    ".py": _comments,
    ".ipynb": _notebook,
    ".txt": lambda report: report.text().encode(),
}
