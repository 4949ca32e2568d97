"""`grader audit`: whether the checks of a course can be trusted."""
