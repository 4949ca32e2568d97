"""Trying small edits to the student's functions. It proposes and runs them; the grader judges the answers."""
