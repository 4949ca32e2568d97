"""Importing a student's files so that an accident costs only what it breaks."""
