"""Telling a student why: the smallest case, the name of the mistake, a picture. None of it changes a mark."""
