"""Running a command in Docker or Podman, on a system that cannot confine submissions itself."""

import csv
import io
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path, PurePath, PureWindowsPath

import click

from grader.commands.options import announce
from grader.course.launcher import CannotConfine, has_confinement
from grader.course.location import CONFIG_FILE, Course
from grader.errors import GraderError

# What root needs to use the user's files and to jail a process. Student code has none of them.
_CAPABILITIES = ("CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID", "SYS_CHROOT")
_ENGINE_FAILED = 125
_NO_ENGINE = """\
Submissions cannot be confined on this system, so they could read the solutions and your files.
Do one of these, and run the command again:
  - Install and start Docker Desktop (docker.com) or Podman (podman.io). The grader then uses it by itself.
  - On Windows, run `wsl --install`, then install the grader and grade inside WSL2.
  - If you trust all the code, pass --unconfined."""


def move_if_needed(course: Course, out: Path) -> None:
    """Unless this system can confine, run the current command in a container and exit as it did."""
    if has_confinement():
        return
    from grader.commands.container.image import image_for

    context = click.get_current_context()
    engine = _engine()
    image = image_for(engine, course)
    writable = [course.bank_folder.resolve(), out.resolve()]
    for folder in writable:
        folder.mkdir(parents=True, exist_ok=True)
    mounts = {
        inside(course.root / CONFIG_FILE): (course.root / CONFIG_FILE).resolve(),
        inside(course.root / "reference"): course.reference.resolve(),
        inside(course.root / ".bank"): writable[0],
    }
    arguments = list(_arguments(context.command, context.params | {"course_path": None}))
    mounts |= {inside(path): path for path in arguments if isinstance(path, Path)}
    command = [engine, "run", "--rm", "--network", "none", "--cap-drop", "ALL"]
    command += [f"--cap-add={name}" for name in _CAPABILITIES]
    command += ["--security-opt=no-new-privileges", "--security-opt=label=disable", f"--env=TZ={_zone()}"]
    command += ["--interactive", "--tty"] if sys.stdin.isatty() and sys.stdout.isatty() else []
    command += [_mount(source, target, source in writable) for target, source in sorted(mounts.items())]
    command += [image, *(target for target, source in mounts.items() if source in writable), "--"]
    command += [str(context.command.name), "--course", inside(course.root)]
    command += [inside(each) if isinstance(each, Path) else each for each in arguments]
    announce(
        f"This system cannot confine submissions, so they are graded in a container ({Path(engine).stem})."
    )
    status = subprocess.run(command, check=False).returncode
    if status >= _ENGINE_FAILED:
        raise GraderError(f"The container ended with status {status}; see any message above. Run again.")
    if inside(writable[1]) != str(writable[1]):
        announce(f"On this computer, {inside(writable[1])} is {writable[1]}")
    context.exit(status)


def inside(path: PurePath) -> str:
    """The same path, so that messages stay true. A Windows path is spelt as WSL spells it."""
    if not isinstance(path, PureWindowsPath):
        return str(path)
    return "/".join(["/mnt", path.drive.strip(":\\").replace("\\", "/").lower(), *path.parts[1:]])


def _engine() -> str:
    chosen = os.environ.get("GRADER_ENGINE")
    installed = list(filter(None, map(shutil.which, [chosen] if chosen else ["docker", "podman"])))
    if not installed:
        raise CannotConfine(_NO_ENGINE)
    for engine in installed:
        answer = subprocess.run(
            [engine, "info"], capture_output=True, text=True, errors="replace", check=False
        )
        if answer.returncode == 0:
            return engine
    raise CannotConfine(
        f"Submissions are graded in a container on this system, but {installed[-1]} does not answer:\n"
        f"{answer.stderr.strip()}\nStart Docker Desktop, or run `podman machine start`, and try again."
    )


def _arguments(command: click.Command, values: Mapping[str, object]) -> Iterator[str | Path]:
    for parameter in command.params:
        value = values[str(parameter.name)]
        for item in value if isinstance(value, tuple) else [value]:
            if item is None or item is False:
                continue
            if isinstance(parameter, click.Option):
                yield parameter.opts[0]
            if item is not True:
                yield item.resolve() if isinstance(item, Path) else str(item)


def _mount(source: Path, target: str, is_writable: bool) -> str:
    fields = io.StringIO()  # both engines read this option as CSV, so a path may hold a comma
    csv.writer(fields, lineterminator="").writerow(
        ["type=bind", f"source={source}", f"target={target}", *([] if is_writable else ["readonly"])]
    )
    return f"--mount={fields.getvalue()}"


def _zone() -> str:
    """The present offset, for times in the term's history. TZ counts westwards."""
    offset = f"{datetime.now().astimezone():%z}"
    return f"LOCAL{'-' if offset[0] == '+' else '+'}{offset[1:3]}:{offset[3:5]}"
