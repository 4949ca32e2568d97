"""A hidden seed of the instructor's own, for a course whose assignments.yaml has the published one."""

import dataclasses
import os
import secrets
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from grader.course.location import Course
from grader.errors import UsageError
from grader.files import digest

SEEDS = range(10**18, 2**63)
_PUBLISHED = {
    "7ba80049456cd3c288b814c407e6cdcc"
}  # as digests, since a kit holds this file and may hold no hidden seed


def seed_path(course: Course) -> Path:
    return course.bank_folder / "hidden_seed"


def privately_seeded(course: Course, announce: Callable[[str], None] = lambda text: None) -> Course:
    """The course as it must be for marks that count. Most have their own seed, and come back as they are."""
    if digest([str(course.config.hidden_seed)]) not in _PUBLISHED:
        return course
    path = seed_path(course)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(
            path, "x", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            file.write(f"{secrets.choice(SEEDS)}\n")
        announce(
            f"This course's hidden seed is published, so a private one was made and put in {path}. "
            "Keep that folder: without it, the hidden cases would be other ones."
        )
    text = path.read_bytes().strip()
    if not (text.isdigit() and len(text) < 20 and int(text) in SEEDS):
        raise UsageError(f"{path} is damaged. Restore it, or delete it to draw other hidden cases.")
    return dataclasses.replace(course, config=replace(course.config, hidden_seed=int(text)))
