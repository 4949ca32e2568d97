"""Grading the grader: do right solutions pass, and do wrong ones fail for the right reason?"""
