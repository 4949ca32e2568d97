"""`grader check`: the public checks, on a student's own computer."""
