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
    """Its modules, the Python files that these could reach, and all data."""
    found = [file for file in assignment.task_files if file in files]
    if not found:
        return {}
    reached = {name: data for name, data in files.items() if not (is_document(name) or name.endswith(".py"))}
    unreached = {name: data for name, data in files.items() if name.endswith(".py")}
    modules = {file for other in config.assignments for file in other.task_files}
    # In a package, a relative import or a given module can lead to any file.
    is_package = any(task.module for task in assignment.tasks)
    while found:
        sources = {name: unreached.pop(name) for name in found}
        reached |= sources
        if not unreached:
            break
        words = {word for source in sources.values() for word in _WORD.findall(source)}
        found = [name for name in unreached if is_package or _first(name).encode() in words]
        if words & _MAY_LOAD_ANY_FILE:
            found = list(unreached)
        elif modules.intersection(found):  # the text of one assignment may well mention another
            imports = {name for source in sources.values() for name in outline(decode(source)).imports}
            found = [name for name in found if name not in modules or _first(name) in imports]
    return reached


def documents_of(
    files: dict[str, bytes], assignment: AssignmentConfig, config: CourseConfig
) -> dict[str, bytes]:
    modules = {file for other in config.assignments for file in other.task_files} - set(assignment.task_files)
    others = {file.removesuffix(".py") + ".ipynb" for file in modules}
    return {name: data for name, data in files.items() if is_document(name) and name not in others}


def _first(name: str) -> str:
    return PurePosixPath(name).parts[0].removesuffix(".py")
