"""A module for each platform, holding both its download and its upload. To add one, list it here."""

from grader.lms.platform import Platform
from grader.lms.platforms import blackboard, brightspace, canvas, gradescope, moodle

# The first that recognises a download takes it. Canvas is last, as its names are the least distinctive.
PLATFORMS: dict[str, Platform] = {
    "gradescope": gradescope.Gradescope(),
    "moodle": moodle.Moodle(),
    "blackboard": blackboard.Blackboard(),
    "brightspace": brightspace.Brightspace(),
    "canvas": canvas.Canvas(),
}
