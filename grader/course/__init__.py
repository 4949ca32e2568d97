"""The course: assignments.yaml and the instructor's folders."""
