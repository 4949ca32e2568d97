"""All that an assignment's bank and results depend on."""

from importlib import metadata

from grader.course.config import AssignmentConfig
from grader.course.location import Course
from grader.course.packages import distributions


def package_versions(course: Course, assignment: AssignmentConfig) -> dict[str, str]:
    """Of the packages that its code may import, and of all that those need."""
    allowed = set(course.config.rules(assignment).allowed_imports) - {"numpy"}
    names = distributions(allowed) if allowed else []  # which takes long, and NumPy needs nothing
    return {name: metadata.version(name) for name in sorted({"numpy", *names})}
