"""The case bank: cases drawn once for a course, with their acceptable answers."""
