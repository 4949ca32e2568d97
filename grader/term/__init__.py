"""A term in one folder. `Term` is the way in.

Runs only add facts to the records (`schema`). Who is who (`students`), what counts (`gradebook`), the scores
(`policy`) and every file in the folder (`publication`) are worked out afresh from them. `run` is the path
of `grader grade`.
"""
