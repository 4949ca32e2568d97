"""`grader release`: writing a kit for students, or an autograder for Gradescope."""
