"""What a launcher is told."""

from dataclasses import dataclass, field

from grader.course.location import Course


@dataclass(frozen=True)
class Settings:
    course: Course
    secrets: list[str] = field(default_factory=list)  # paths that must be closed, even among the libraries
    confine: bool = True
    max_landlock_abi: int = 1000  # lower it to behave as on an older kernel
