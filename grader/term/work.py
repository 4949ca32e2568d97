"""Which files of a submission belong to one assignment, so that a change to another leaves it alone."""

import re
from pathlib import PurePosixPath

from grader.course.config import AssignmentConfig, CourseConfig
from grader.source.outline import outline
from grader.source.scan import decode
from grader.submission import is_document

_WORD = re.compile(rb"[\w\x80-\xff]+")
_MAY_LOAD_ANY_FILE = {b"importlib", b"__import__", b"exec", b"runpy", b"pkgutil"}


def code_of(files: dict[str, bytes], assignment: AssignmentConfig, config: CourseConfig) -> dict[str, bytes]:
    """Its module, the Python files that this could reach, and all data."""
    if assignment.module_file not in files:
        return {}
    reached = {name: data for name, data in files.items() if not (is_document(name) or name.endswith(".py"))}
    unreached = {name: data for name, data in files.items() if name.endswith(".py")}
    modules = {other.module_file for other in config.assignments}
    found = [assignment.module_file]
    while found:
        sources = {name: unreached.pop(name) for name in found}
        reached |= sources
        if not unreached:
            break
        words = {word for source in sources.values() for word in _WORD.findall(source)}
        found = [name for name in unreached if _first(name).encode() in words]
        if words & _MAY_LOAD_ANY_FILE:
            found = list(unreached)
        elif modules.intersection(found):  # the text of one assignment may well mention another
            imports = {name for source in sources.values() for name in outline(decode(source)).imports}
            found = [name for name in found if name not in modules or _first(name) in imports]
    return reached


def documents_of(
    files: dict[str, bytes], assignment: AssignmentConfig, config: CourseConfig
) -> dict[str, bytes]:
    others = {f"{other.id}.ipynb" for other in config.assignments if other.id != assignment.id}
    return {name: data for name, data in files.items() if is_document(name) and name not in others}


def _first(name: str) -> str:
    return PurePosixPath(name).parts[0].removesuffix(".py")
