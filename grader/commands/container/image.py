"""The image: this very grader, with the versions of Python and of each package that are installed here."""

import os
import shutil
import subprocess
import tempfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import grader
from grader.commands.options import announce
from grader.course.location import Course
from grader.course.packages import providers, with_needs
from grader.errors import GraderError
from grader.files import digest
from grader.software import PYTHON, software_digest
from grader.source.imports import libraries_in
from grader.source.scan import decode

_DOCKERFILE = """FROM {base}
COPY requirements.txt constraints.txt /opt/
RUN python -m venv /opt/python && /opt/python/bin/pip install --no-cache-dir -r /opt/requirements.txt \\
    -c /opt/constraints.txt
COPY grader /opt/harness/grader
RUN /opt/python/bin/python -m compileall -q /opt/harness
ENV PYTHONPATH=/opt/harness PYTHONUTF8=1
ENTRYPOINT ["/opt/python/bin/python", "-P", "-m", "grader.commands.container.entry"]
"""


def image_for(engine: str, course: Course) -> str:
    """Its name. It is built if the engine does not have it yet."""
    files = recipe(course)
    name = f"localhost/ml-grader:{digest([software_digest(), *files.values()])[:16]}"
    if subprocess.run([engine, "image", "inspect", name], capture_output=True, check=False).returncode == 0:
        return name
    announce("Building the image to grade in. This needs the network and a few minutes, once.")
    with tempfile.TemporaryDirectory() as folder:
        for file, text in files.items():
            Path(folder, file).write_bytes(text.encode())
        unwanted = shutil.ignore_patterns("__pycache__", "builtin")
        shutil.copytree(Path(grader.__file__).parent, Path(folder, "grader"), ignore=unwanted)
        built = subprocess.run([engine, "build", "--tag", name, folder], capture_output=True, check=False)
    if built.returncode:
        last_words = (built.stdout + built.stderr).decode(errors="replace").splitlines()[-15:]
        raise GraderError("\n".join(["The image could not be built:", *last_words]))
    return name


def recipe(course: Course) -> dict[str, str]:
    own = [line for line in metadata.requires("ml-grader") or [] if "extra ==" not in line]
    allowed = {name for a in course.config.assignments for name in course.config.rules(a).allowed_imports}
    theirs = sorted(set(providers(allowed | _imports(course))) - {"ml-grader"})
    # What these need differs by system, so the installer chooses the packages, and we only their versions.
    pinned = {*with_needs(Requirement(line).name for line in own), *with_needs(theirs)}
    return {
        "Dockerfile": _DOCKERFILE.format(base=os.environ.get("GRADER_BASE_IMAGE") or f"python:{PYTHON}-slim"),
        "requirements.txt": "\n".join([*own, *theirs]),
        "constraints.txt": "\n".join(
            f"{name}=={metadata.version(name).partition('+')[0]}" for name in sorted(pinned)
        ),
    }


def _imports(course: Course) -> set[str]:
    """What the course's own code imports, which may be more than students are allowed."""
    texts = (decode(path.read_bytes()) for path in course.reference.rglob("*.py"))
    return {name for text in texts for name in libraries_in(text)}
