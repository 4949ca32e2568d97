"""`grader demo`: an invented class goes through a term of the built-in course."""
