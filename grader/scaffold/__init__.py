"""`grader new`: an assignment from its solution."""
