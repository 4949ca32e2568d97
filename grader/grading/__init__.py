"""Putting the cases to a submission, judging its answers and awarding points."""
