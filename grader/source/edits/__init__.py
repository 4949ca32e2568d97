"""Small edits to one function. They put a student's slip right, and they make variants of a solution."""
